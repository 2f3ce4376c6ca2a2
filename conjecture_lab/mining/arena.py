"""An arena: some positions of a game, with a sample to fit and a wider range to attack."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from conjecture_lab.checking.conjecture import Conjecture, read_conjecture, read_selection
from conjecture_lab.checking.domains import Member
from conjecture_lab.checking.plain import evaluate_over
from conjecture_lab.checking.scanning import scan
from conjecture_lab.checking.schema import Entry, Subject
from conjecture_lab.errors import EvaluationError, LimitError
from conjecture_lab.games.catalogue import Catalogue
from conjecture_lab.mining import reach
from conjecture_lab.mining.laws import Candidate, Finder, Law, conjunction, slug
from conjecture_lab.mining.sample import Sample
from conjecture_lab.solving.solver import Solvers

FEWEST = 8
"""No law is fitted to fewer members than this, or attacked on fewer new ones."""

_ROUNDS = 4
_COUNTEREXAMPLES = 24
_MEMBERS = 12_000


class Assault(NamedTuple):
    """How many members a claim was checked on, and its first counterexamples."""

    checked: int
    counterexamples: list[Member]


class Arena:
    """`keys` are an entry's: `game`, `play`, `shape`, `vars` and `where`.

    A law of this arena is attacked in each of `outposts` too.
    """

    def __init__(
        self,
        keys: Mapping[str, Any],
        catalogue: Catalogue,
        solvers: Solvers,
        *,
        label: str = "",
        coverage: float = 1.0,
        members: int = _MEMBERS,
        max_size: int | None = None,
    ) -> None:
        self.keys = {key: value for key, value in keys.items() if value and value != "normal"}
        self.catalogue, self.solvers = catalogue, solvers
        self.label, self.coverage = label, coverage
        self.outposts: list[Arena] = []
        self.attacked = 0
        selection = read_selection(Subject(**self.keys), catalogue)
        self.rule = selection.ruleset.rule
        self.is_family = "shape" in self.keys or bool(selection.domain.variables)
        self._tabled = solvers.get(self.rule, selection.play).table is not None
        if self.is_family:
            self.ranges = reach.family_ranges(selection, members, max_size)
        else:
            self.ranges = reach.partition_ranges(self.rule, self._tabled, max_size)
        self.selection = selection.up_to(self.ranges.attack)
        self.fitted = 0
        """Every member up to this size is in the sample."""

    def within(self, label: str, coverage: float, members: int = _MEMBERS, **keys: Any) -> "Arena":
        """A part of this arena: with a `shape`, or a further `where`."""
        keys["where"] = conjunction(self.keys.get("where"), keys.get("where"))
        narrower = not self.is_family and "shape" not in keys
        return Arena(
            self.keys | keys,
            self.catalogue,
            self.solvers,
            label=label,
            coverage=self.coverage * coverage,
            members=members,
            max_size=self.ranges.attack if narrower else None,
        )

    @cached_property
    def sample(self) -> Sample:
        """The first members. `[]` is left out: many a good law fails only there."""
        sample = Sample(self.selection, self.solvers)
        for size, members in self._selected(self.ranges.fit):
            if len(sample) >= self.ranges.enough:
                break
            sample.add(members if size or self.is_family else ())
            self.fitted = size
        return sample

    def _selected(self, last: int) -> Iterator[tuple[int, list[Member]]]:
        rows = evaluate_over(self.selection.up_to(last), [], self.solvers)
        for size, group in groupby((member for member, _ in rows), lambda m: sum(m.position)):
            yield size, list(group)

    def pursue(self, finder: Finder, wanted: int = 1) -> list[Law]:
        """Attack the finder's best candidate, and fit again with the counterexamples."""
        laws: list[Law] = []
        tried: set[str] = set()
        while len(self.sample) >= FEWEST and len(laws) < wanted and len(tried) < _ROUNDS + wanted:
            candidate = next((c for c in finder(self.sample) if c.claim not in tried), None)
            if candidate is None:
                break
            tried.add(candidate.claim)
            laws += filter(None, [self.attack(candidate)])
        return laws

    def attack(self, candidate: Candidate, far: bool = True) -> Law | None:
        """The law, if the checker finds no counterexample. Any that it finds join the sample."""
        self.attacked += 1
        if not self.is_family and self._assault(candidate, 0) not in ((0, []), (1, [])):
            candidate = replace(candidate, where=conjunction(candidate.where, "size > 0"))
        ranges, outposts = self.ranges, self.outposts if far else []
        if self._tabled and not self.is_family and reach.is_slow(self.conjecture(candidate)):
            ranges = ranges._replace(attack=min(ranges.attack, self._plain_size))
        if (home := self._assault(candidate, ranges.attack)) is None:
            return None
        if home.counterexamples:
            self._learn(home.counterexamples, ranges.attack)
            return None
        if home.checked < self.sample.truths(candidate.where or "true").sum() + FEWEST:
            return None
        passed = []
        for outpost in outposts:
            away = outpost._assault(candidate, outpost.ranges.attack)
            if away and away.counterexamples:
                found = [Member(member.position, {}) for member in away.counterexamples]
                self._learn(found, outpost.ranges.attack)
                return None
            if away and away.checked and outpost.ranges.attack > ranges.attack:
                passed.append(f"{outpost.label} up to size {outpost.ranges.attack}")
        return self._law(candidate, ranges, home.checked, passed)

    @cached_property
    def _plain_size(self) -> int:
        return max(reach.plain_size(self.rule), min(self.fitted + 5, self.ranges.attack))

    def conjecture(self, candidate: Candidate) -> Conjecture:
        where: Any = conjunction(self.keys.get("where"), candidate.where)
        entry = Entry(id="Mining", claim=candidate.claim, **self.keys | {"where": where})
        return read_conjecture(entry, self.catalogue)

    def _assault(self, candidate: Candidate, size: int) -> Assault | None:
        """None if the claim has no value somewhere, or the range is beyond the solver."""
        checked, found = 0, []
        conjecture = self.conjecture(candidate).up_to(size)
        try:
            for tally in scan(conjecture, self.solvers, keep=_COUNTEREXAMPLES):
                checked += tally.checked
                found += [member for pair in tally.examples for member in pair if member]
                if found:
                    break
        except (EvaluationError, LimitError):
            return None
        return Assault(checked, found)

    def _learn(self, counterexamples: list[Member], attacked: int) -> None:
        """Fit to the counterexamples from now on, unless too little would be left to attack."""
        size, last = max(sum(member.position) for member in counterexamples), attacked * 4 // 5
        if size > last:
            return
        if self.is_family and len(self.sample) < 2 * self.ranges.enough:
            for through, members in self._selected(min(size * 5 // 4, last)):
                if len(self.sample) < 3 * self.ranges.enough:
                    self.sample.add(members)
                    self.fitted = max(self.fitted, through)
        self.sample.add(member for member in counterexamples if member.position)

    def _law(self, candidate: Candidate, ranges: reach.Ranges, checked: int, far: list[str]) -> Law:
        later = int((self.sample.sizes > self.fitted).sum())
        note = (
            f"Fitted up to size {self.fitted}"
            + f" and on {later} larger position{'s' * (later > 1)}" * bool(later)
            + f"; holds up to size {ranges.attack} ({checked:,} {self.selection.domain.unit}s)"
            + f", and on {', '.join(far)}" * bool(far)
        )
        words = (self.keys["game"], self.keys.get("play", ""), self.label, candidate.kind)
        entry = {
            "id": slug(" ".join(words)),
            **self.keys,
            "where": conjunction(self.keys.get("where"), candidate.where),
            "claim": candidate.claim,
            "max_size": ranges.stated(self.fitted),
            "note": f"{note}. {candidate.remark}".strip(),
        }
        return Law(candidate, {k: v for k, v in entry.items() if v is not None}, self.coverage)
