"""Partitions and results as HTML for a notebook: small, with no script and no solving."""

from conjecture_lab.checking.results import Result, Results
from conjecture_lab.partitions.partition import Partition
from conjecture_lab.reporting.diagrams import young_svg

_SIZE = 20, 320


def to_html(value: object) -> str:
    """A `Partition`, a `Result` or `Results`, drawn."""
    if isinstance(value, Partition):
        return young_svg(value, size=_SIZE)
    if not isinstance(value, Result | Results):
        raise TypeError(f"cannot draw {type(value).__name__}")
    from conjecture_lab.reporting.saved import conjectures_of
    from conjecture_lab.reporting.study import EntryView
    from conjecture_lab.reporting.templating import html

    results = value if isinstance(value, Results) else Results(results=[value])
    entries = [EntryView(*pair) for pair in zip(results, conjectures_of(results, {}), strict=True)]
    template = html().get_template("notebook.html")
    return template.render(entries=entries, whole=isinstance(value, Result), size=_SIZE)
