"""One question, put to every rule of a family."""

import re
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any, Unpack, cast, get_args

from conjecture_lab.api import games
from conjecture_lab.api.exploring import Keys, written_keys
from conjecture_lab.api.games import Game
from conjecture_lab.api.sweep_jobs import Action, Found, Job, Plan, Store, plan
from conjecture_lab.api.sweep_results import Sweep, SweptRule
from conjecture_lab.checking.file import BadEntry, Source, load_catalogue, load_file
from conjecture_lab.errors import InputError, LabError
from conjecture_lab.exploring.ranges import scope_of
from conjecture_lab.exploring.variants import Over, Parameter, Variant, read_parameters, variants
from conjecture_lab.files.document import Document
from conjecture_lab.games.catalogue import Catalogue
from conjecture_lab.settings import Settings
from conjecture_lab.solving.cache import cache_directory

__all__ = ["sweep"]


def sweep(
    action: str,
    game: str | Game,
    over: Over,
    *,
    claim: str | None = None,
    expect: str | None = None,
    file: Source | None = None,
    only: Iterable[str] = (),
    by: str | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    memory: str | int | None = None,
    store: str | PathLike[str] | None = None,
    settings: Settings | None = None,
    **keys: Unpack[Keys],
) -> Sweep:
    """Run `"check"`, `"census"` or `"mine"` for each value of the game's parameters, on Dask.

    `over` is text such as `"areas=subsets(1..8)"`, a list of such, or a mapping from parameters
    to their values. A check takes `claim`, or else the entries of `file` on this game.
    Each finished rule is saved in `store`, and is not run again, unless `settings.cache` is off.
    Without a `scheduler` it starts local processes, so a script must call it under
    `if __name__ == "__main__":`.
    """
    settings = settings or Settings()
    given = {key: value for key, value in written_keys(keys).items() if value not in (None, {})}
    _require_sense(action, {"claim": claim, "expect": expect, "only": only, "by": by, **given})
    if scheduler is not None and (workers, memory) != (None, None):
        raise InputError("`workers` and `memory` size a local cluster, not that of a `scheduler`")
    found = games.game(game, file=file)
    own = dict(load_catalogue(file).own) | found.catalogue.own
    if found.ruleset.definition is None:
        raise InputError(f"`{found.name}` is written in Python, and has no parameters to sweep")
    # A worker gets data and never code, so games written in Python stay behind.
    definitions = {name: one.data for name, one in own.items() if isinstance(one, Document)}
    given |= {} if expect is None else {"expect": expect}
    if action != "check":
        entries = [given]
    elif claim is not None:
        entries = [{"id": "claim", "claim": claim, **given}]
    else:
        entries = [entry | given for entry in _entries_on(found, file, only)]
    parameters, catalogue = read_parameters(over), Catalogue(Document(definitions))
    family = variants(found.name, parameters)
    plans = []
    for i, variant in enumerate(family):
        settings.progress.update("Reading the rules", i, len(family))
        chosen = [_for_variant(entry, variant, parameters) for entry in entries]
        plans.append(plan(Job(cast(Action, action), chosen, definitions, by), catalogue))
    saved = Store(Path(store or cache_directory() / "sweeps")) if settings.cache else None
    known = {one.key: kept for one in plans if saved and (kept := saved.read(one.key)) is not None}
    resumed = sum(one.key in known for one in plans)
    interrupted = _finish(plans, known, saved, settings, (scheduler, workers, memory))
    rules = [
        SweptRule.of(variant, known[one.key], one.results(known[one.key]))
        for variant, one in zip(family, plans, strict=True)
        if one.key in known
    ]
    scope = _scope(plans[0].job, catalogue)
    return Sweep(cast(Action, action), found.name, scope, by, family, rules, resumed, interrupted)


def _require_sense(action: str, given: Mapping[str, Any]) -> None:
    if action not in get_args(Action):
        raise InputError(f"a sweep can check, census or mine, not `{action}`")
    foreign = {
        "check": "by",
        "census": "claim expect only",
        "mine": "claim expect only by inside let",
    }
    for key in foreign[action].split():
        if given.get(key):
            raise InputError(f"`{key}` has no meaning in a sweep that is to {action}")
    if given["claim"] and given["only"]:
        raise InputError("a sweep checks a `claim` or the entries of a file, not both")


def _entries_on(game: Game, file: Source | None, only: Iterable[str]) -> list[dict[str, Any]]:
    """The file's entries on this game, whatever its parameters there; or those named by `only`."""
    ids, entries = [only] if isinstance(only, str) else list(only), []
    for entry in () if file is None else load_file(file).only(ids).entries:
        if isinstance(entry, BadEntry):
            raise entry.error
        if ids or entry.ruleset.base_name == game.ruleset.base_name:
            settled = entry.entry.model_copy(update={"max_size": entry.domain.max_size})
            entries.append(settled.model_dump(exclude_defaults=True))
    if not entries:
        hint = f"Give --claim, or a --file with entries on `{game.ruleset.base_name}`."
        raise InputError("there is nothing to check", hint=hint)
    return entries


def _for_variant(
    entry: dict[str, Any], variant: Variant, parameters: list[Parameter]
) -> dict[str, Any]:
    """The entry about this rule, with a `let` for each parameter that it names or defines."""
    names = entry.get("let", {})
    texts = [entry.get("claim", ""), entry.get("where", ""), *map(str, names.values())]
    words = set(re.findall(r"[^\W\d]\w*", " ".join(texts)))
    used = {p.alias: variant.values[p.name] for p in parameters if p.alias in words}
    # An entry's own definition of a parameter is the default that lets its file be checked alone.
    rest = {name: text for name, text in names.items() if name not in used}
    return entry | {"game": variant.name} | ({"let": used | rest} if used else {})


def _scope(job: Job, catalogue: Catalogue) -> str:
    lines = []
    for entry, selection in zip(job.entries, job.read(catalogue), strict=True):
        own_sizes = job.action == "mine" and "max_size" not in entry
        scope = selection.describe() if own_sizes else scope_of(selection)
        scope += ", misère" * (selection.play == "misere")
        name = f"{entry.get('id')}: " * (len(job.entries) > 1)
        lines.append(f"{name}{entry['claim']}, on {scope}" if "claim" in entry else scope)
    return "\n".join(lines)


def _finish(
    plans: list[Plan],
    known: dict[str, Found],
    saved: Store | None,
    settings: Settings,
    cluster: tuple[str | None, int | None, str | int | None],
) -> bool:
    """Add the missing findings to `known`, saving each as it comes. True after Ctrl-C."""
    missing = {one.key: one for one in plans if one.key not in known}
    if not missing:
        return False
    if find_spec("distributed") is None or find_spec("dask") is None:
        hint = "In conjlab's source folder, run: pip install '.[sweep]'"
        raise LabError("a sweep runs on Dask, which is not installed", hint=hint)
    total = len(known) + len(missing)

    def done(finished: Plan, found: Found) -> None:
        if saved and "error" not in found:
            saved.write(finished, found)
        known[finished.key] = found
        settings.progress.update("Rules", len(known), total)

    try:
        from conjecture_lab.api.sweep_cluster import Cluster, run_plans

        run_plans(list(missing.values()), Cluster(*cluster), settings, done)
    except KeyboardInterrupt:
        return True
    return False
