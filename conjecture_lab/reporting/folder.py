"""The output folder. A report replaces and deletes only files that it wrote itself."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from conjecture_lab.errors import InputError
from conjecture_lab.files.atomic import write_text

MANIFEST = ".conjlab-report.json"
_FORMAT = 1
_OWN_PATH = re.compile(r"([\w-]+/)*[\w-]+\.\w+", re.ASCII)
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def slugs(names: Iterable[str]) -> dict[str, str]:
    """For each name, a file name of its own that is safe on every system."""
    found: dict[str, str] = {}
    taken: set[str] = set()
    for name in dict.fromkeys(names):
        slug = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:60].strip("-")
        if not slug or slug != name or _RESERVED.fullmatch(slug):
            slug = f"{slug}-{_digest(name.encode(errors='replace'))[:6]}".lstrip("-")
        while slug in taken:
            slug += "-"
        taken.add(found.setdefault(name, slug))
    return found


class Folder:
    """A folder, with a manifest of the files that earlier reports left in it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file", hint="Name a folder for the report.")
        self._own = self._read_manifest()

    def require_free(self, names: Iterable[str]) -> None:
        """Refuse, unless a report may write every one of these."""
        for name in names:
            target = self.path / name
            if not self._is_inside(name):
                raise self._refusal(target, "a link or a file stands in its way")
            if target.exists() and not self._is_own(name):
                changed = "it has been changed since the last report wrote it"
                raise self._refusal(target, changed if name in self._own else "no report wrote it")

    def write(self, files: Mapping[str, str]) -> None:
        """Write these files, and delete those of the last report that are no longer needed."""
        self.require_free(files)
        files = {name: text.encode(errors="replace").decode() for name, text in files.items()}
        new = {name: [_digest(text.encode())] for name, text in files.items()}
        # Both versions count as ours until the end, so that a run cut short can be repeated.
        self._save({name: self._own.get(name, []) + new.get(name, []) for name in self._own | new})
        for name, text in files.items():
            write_text(self.path / name, text)
        for name in self._own.keys() - new.keys():
            if self._is_inside(name) and self._is_own(name):
                try:
                    (self.path / name).unlink()
                except OSError as error:
                    raise InputError(
                        f"cannot delete {self.path / name}: {error.strerror}"
                    ) from None
        self._save(new)

    def _is_inside(self, name: str) -> bool:
        steps = [self.path / step for step in (Path(name), *Path(name).parents[:-1])]
        return (
            _OWN_PATH.fullmatch(name) is not None
            and not any(step.is_symlink() for step in steps)
            and not any(step.is_file() for step in steps[1:])
        )

    def _is_own(self, name: str) -> bool:
        try:
            return _digest((self.path / name).read_bytes()) in self._own.get(name, ())
        except OSError:
            return False

    def _read_manifest(self) -> dict[str, list[str]]:
        path = self.path / MANIFEST
        if path.is_symlink():
            raise self._refusal(path, "it is a link")
        if not path.exists():
            return {}
        try:
            data = json.loads(path.read_bytes())
            if data["format"] == _FORMAT:
                return {name: list(digests) for name, digests in data["files"].items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            pass
        raise self._refusal(path, "it is not a list of files that this conjlab can read")

    def _save(self, files: dict[str, list[str]]) -> None:
        write_text(self.path / MANIFEST, json.dumps({"format": _FORMAT, "files": files}, indent=1))
        self._own = files

    def _refusal(self, path: Path, reason: str) -> InputError:
        hint = "Move it away, or choose another folder for the report. Nothing was written."
        return InputError(f"{path} will not be overwritten: {reason}", hint=hint)


def _digest(data: bytes) -> str:
    # Git on Windows changes line endings, which does not make a file somebody else's.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
