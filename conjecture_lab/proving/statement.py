"""What `prove` is asked to prove: an entry without its `max_size` or the upper ends of `vars`."""

from dataclasses import replace

from conjecture_lab.checking.conjecture import Conjecture
from conjecture_lab.checking.domains import AllPartitions
from conjecture_lab.checking.family import Family
from conjecture_lab.games.rule import Play
from conjecture_lab.language import syntax as s
from conjecture_lab.language.printing import to_text

PLAYS: dict[Play, str] = {"normal": "normal play", "misere": "misère play"}


def unbounded(conjecture: Conjecture) -> Conjecture:
    """The conjecture on its whole domain. All partitions keep a `max_size`; provers ignore it."""
    domain = conjecture.domain
    if isinstance(domain, AllPartitions):
        return conjecture
    if isinstance(domain, Family):
        limits = tuple(v if v.among else replace(v, high=None) for v in domain.limits)
        domain = replace(domain, limits=limits)
    return replace(conjecture, domain=domain.up_to(None))


def statement(whole: Conjecture) -> str:
    """The theorem as one sentence, with claim syntax in backticks."""
    domain, claim = whole.domain, _line(whole.entry.claim)
    positions = _line(domain.describe())
    if isinstance(domain, Family):
        shape = domain.writer.span.text or to_text(domain.writer)
        positions = f"every `{_line(shape)}`{_line(' ' + positions)[len(_line(shape)) :]}"
    if whole.where is not None:
        positions += f", where `{_line(whole.where.span.source or to_text(whole.where))}`"
    if any(isinstance(n, s.SomeK) for tree in whole.expressions for n in s.walk(tree)):
        reading = " (the equation with `k` holds for some integer `k >= 0`)"
    else:
        reading = ""
    names = [f"`{name}` is `{_line(text)}`" for name, text in whole.entry.let.items()]
    defined = f" Here {', '.join(names)}." if names else ""
    game = f"{whole.ruleset.name} under {PLAYS[whole.play]}"
    return f"In {game}, for {positions}: `{claim}`{reading}.{defined}"


def _line(text: str) -> str:
    return " ".join(text.split())
