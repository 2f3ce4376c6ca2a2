"""How values of any layer draw themselves in a notebook."""

from importlib import import_module


def as_html(value: object) -> str:
    """A partition or results as HTML. The drawing code loads only when a notebook asks."""
    return str(import_module("conjecture_lab.reporting.notebook").to_html(value))
