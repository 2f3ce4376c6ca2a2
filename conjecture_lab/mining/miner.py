"""A mining run: which laws are looked for where, and which of those found are kept."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from conjecture_lab.files.document import Document
from conjecture_lab.games.catalogue import Catalogue
from conjecture_lab.language import syntax as s
from conjecture_lab.mining import formulas, implications, relations
from conjecture_lab.mining.arena import FEWEST, Arena
from conjecture_lab.mining.findings import Findings
from conjecture_lab.mining.laws import Candidate, Finder, Law, slug
from conjecture_lab.mining.reduced import reduce_to
from conjecture_lab.mining.terms import length
from conjecture_lab.solving.solver import Solvers

FAMILIES = {
    "hooks": ("[c, 1^(r-1)]", 0.74),
    "two rows": ("[n, m]", 0.73),
    "rectangles": ("[c^r]", 0.66),
    "three rows": ("[a, b, c]", 0.64),
    "staircases": ("staircase(n)", 0.56),
}
"""The usual families, each with the weight of a law on it against a law of all partitions."""

# Thinner families, looked at when the one that holds them has no formula.
_BORDERS = {
    "hooks": {"one row": "[n]", "one column": "[1^n]"},
    "rectangles": {"squares": "[n^n]"},
}
_FAMILY_MEMBERS = 4_000
_SLICES = 5
# From a formula no longer than this, a reader sees its consequences at a glance.
_EVIDENT = 5.0


def mine_laws(
    keys: Mapping[str, Any],
    catalogue: Catalogue,
    solvers: Solvers,
    max_size: int | None = None,
    limit: int = 20,
) -> Findings:
    """The best laws about the positions that an entry with these keys would select."""
    label = "family" if keys.get("shape") else ""
    run = _Run(Arena(keys, catalogue, solvers, label=label, max_size=max_size))
    run.mine()
    entries = [law.entry for law in sorted(run.laws, key=lambda law: -law.score)[:limit]]
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[name := entry["id"]] += 1
        entry["id"] += f"-{seen[name]}" * (seen[name] > 1)
    used = {entry["game"] for entry in entries}
    games = {name: rule for name, rule in run.games.items() if name in used}
    more = len(run.laws) - len(entries)
    left_out = [f"{more} more, beyond the limit of {limit}"] * bool(more)
    return Findings(entries, _own_games(run.home) | games, run.tried(), left_out)


def _own_games(arena: Arena) -> dict[str, Any]:
    """The user's definitions that the arena's entries need."""
    where = arena.selection.where
    asked = [n.game for n in s.walk(where) if isinstance(n, s.Query) and n.game] if where else []
    names = [arena.catalogue.find(name).base_name for name in (arena.keys["game"], *asked)]
    own = arena.catalogue.own
    return {name: rule.data for name in names if isinstance(rule := own.get(name), Document)}


class _Run:
    def __init__(self, home: Arena) -> None:
        self.home = home
        self.laws: list[Law] = []
        self.games: dict[str, Any] = {}
        self._sought: dict[Arena, list[str]] = {}

    def tried(self) -> list[str]:
        sentences = []
        for arena, kinds in self._sought.items():
            place = f"{arena.label}, " * (arena is not self.home) + arena.selection.describe()
            if len(arena.sample) < FEWEST:
                outcome = "too few members within reach to fit a law"
            else:
                outcome = (
                    f"{', '.join(dict.fromkeys(kinds))}; fitted up to size {arena.fitted}, "
                    f"with {arena.attacked} attacked up to size {arena.ranges.attack}"
                )
            sentences.append(f"{place}: {outcome}")
        return sentences

    def seek(self, arena: Arena, name: str, finder: Finder, wanted: int = 1) -> list[Law]:
        self._sought.setdefault(arena, []).append(name)
        return arena.pursue(finder, wanted)

    def mine(self) -> None:
        home = self.home
        if not home.is_family:
            home.outposts = [
                home.within(label, weight, _FAMILY_MEMBERS, shape=shape)
                for label, (shape, weight) in FAMILIES.items()
            ]
        value, losing = self._exact(home)
        self.laws += self.seek(home, "misère play", relations.misere)
        if not home.is_family:
            self.laws += self.seek(home, "terminal positions", formulas.terminal)
        if value:
            return
        self.laws += (symmetries := self.seek(home, "symmetries", relations.symmetry))
        self._one_sided(losing)
        if home.is_family:
            self._periods(home)
            return
        mirrored = any(law.candidate.claim == "g = g(λ')" for law in symmetries)
        for family in home.outposts:
            self._family(family, losing, mirrored)
        if not mirrored:
            self._family(home.within("two columns", 0.65, shape="[2^a, 1^b]"), losing, mirrored)
        # There are so few of these that only a very short formula can be trusted.
        thin = home.within("self-conjugate", 0.6, where="is_self_conjugate")
        self.laws += self.seek(thin, "formulas for g", partial(formulas.value, limit=_EVIDENT))

    def _exact(self, arena: Arena) -> tuple[bool, bool]:
        """Look for g, for P and for what fixes them. Returns whether g is settled, and P."""
        key = self.seek(arena, "features that fix g", formulas.value_key)
        value, losing = self._reduced(key[0]) if key and not arena.is_family else ([], [])
        value = value or self.seek(arena, "formulas for g", formulas.value)
        whole = bool(value) and value[0].candidate.share == 1
        size = _right_side(value[0]) if whole else 0
        self.laws += value
        if whole and size <= _EVIDENT:
            return True, True
        losing = losing or self.seek(arena, "conditions for P", formulas.losing)
        if not (losing or key or whole):
            self.laws += self.seek(arena, "features that fix P", formulas.losing_key)
        # A consequence of the formula stays only if it is much the shorter law.
        brief = size * (0.5 if arena.is_family else 0.9)
        self.laws += [law for law in losing if not whole or _right_side(law) <= brief]
        self.laws += [law for law in key if not (whole and arena.is_family)]
        return whole, whole or bool(losing)

    def _reduced(self, key: Law) -> tuple[list[Law], list[Law]]:
        """The laws of g and P in the game that one feature induces, as laws of the whole game."""
        home, feature = self.home, key.candidate.claim.partition(" by ")[2]
        if feature.startswith("(") or " mod " in feature or "where" in home.keys:
            return [], []
        if not isinstance(home.sample.values(feature)[0], int):
            return [], []
        if (reduction := reduce_to(home.sample, feature)) is None:
            return [], []

        def lifted(text: str) -> str:
            return re.sub(r"\bt\b", feature, text)

        at_option = feature.replace("λ", "μ") if "λ" in feature else f"{feature}(μ)"
        moves = f"set({at_option} for μ in options) = {lifted(reduction.options)}"
        if "(" in feature.replace("(λ", "") or not (
            law := home.attack(Candidate("reduced-moves", moves), far=False)
        ):
            return [], []
        self.laws.append(law)
        name = slug(f"{home.keys['game']} by {feature}").replace("-", "_")
        self.games[name] = reduction.definition
        catalogue = Catalogue(extra={name: Document(reduction.definition)})
        keys = {"game": name, "play": home.keys.get("play")}
        arena = Arena(keys, catalogue, home.solvers, label="reduced game", coverage=0.7)
        value = self.seek(arena, "formulas for g", formulas.value)
        losing = self.seek(arena, "conditions for P", formulas.losing)
        self.laws += value or losing or self.seek(arena, "periods", relations.period)
        remark = f"In the reduced game it holds up to {feature} = {arena.ranges.attack}."

        def lift(laws: list[Law]) -> list[Law]:
            found = (law.candidate for law in laws if law.candidate.where is None)
            attacked = (
                home.attack(replace(c, claim=lifted(c.claim), remark=remark)) for c in found
            )
            return [law for law in attacked if law]

        return lift(value), lift(losing)

    def _one_sided(self, losing_is_settled: bool) -> None:
        home = self.home
        if not losing_is_settled:
            self.laws += self.seek(home, "necessary conditions", implications.necessary, 2)
            self.laws += self.seek(home, "sufficient conditions", implications.sufficient)
        self.laws += self.seek(home, "bounds", implications.upper_bound)
        self.laws += self.seek(home, "bounds", implications.lower_bound)

    def _family(self, arena: Arena, losing_is_settled: bool, mirrored: bool) -> None:
        value = self.seek(arena, "formulas for g", formulas.value)
        self.laws += value
        if value and value[0].candidate.share == 1:
            return
        if not losing_is_settled:
            self.laws += self.seek(arena, "conditions for P", formulas.losing)
        if not value:
            self.laws += self.seek(arena, "periods", relations.period)
        for label, shape in _BORDERS.get(arena.label, {}).items():
            if not (mirrored and label == "one column"):
                border = self.home.within(label, 0.5, shape=shape)
                self._family(border, True, mirrored)

    def _periods(self, arena: Arena) -> None:
        """Periods of the whole family; failing that, laws with one of two variables fixed."""
        self.laws += (periods := self.seek(arena, "periods", relations.period))
        if periods or len(arena.sample.variables) != 2 or len(arena.sample) < FEWEST:
            return
        if any(law.candidate.kind == "value" for law in self.laws):
            return
        name = arena.sample.variables[-1]
        for x in sorted(set(arena.sample.values(name)))[:_SLICES]:
            part = arena.within(f"{name} = {x}", 0.52 - x / 1000, where=f"{name} = {x}")
            short = self.seek(part, "formulas for g", partial(formulas.value, limit=14))
            self.laws += short or self.seek(part, "periods", relations.period)


def _right_side(law: Law) -> float:
    """The length of the formula in `g = …`, or of the condition in `P iff …`."""
    return length(re.sub(r"^(g =|P iff)", "", law.candidate.claim))
