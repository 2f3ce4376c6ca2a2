"""Coverage-guided fuzzing of what reads users' input. Anything but a `LabError` is a fault.

pip install atheris
python tests/fuzz.py claim|position|file -max_total_time=300
"""

import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["conjecture_lab", "ruamel"]):
    from conjecture_lab import LabError, Partition
    from conjecture_lab.checking.file import load_file
    from conjecture_lab.games.space import PartitionSpace
    from conjecture_lab.language import syntax
    from conjecture_lab.language.evaluation import Point, evaluate
    from conjecture_lab.language.printing import to_text
    from conjecture_lab.language.scope import Scope
    from conjecture_lab.language.typecheck import read_claim
    from conjecture_lab.language.types import PARTITION, TRUTH

ROOT = Path(__file__).parent.parent
SCOPE = Scope(("c", "r", "n", "m"), PARTITION, lambda _: PARTITION, free_k=True)


def claim(data, _):
    tree = read_claim(data.decode(errors="ignore"), SCOPE)
    again = read_claim(to_text(tree), SCOPE) if len(data) < 200 else tree
    assert again == tree, to_text(tree)
    if tree.type == TRUTH and not any(isinstance(n, syntax.Query) for n in syntax.walk(tree)):
        assert evaluate(tree, Point(Partition([3, 1]), dict.fromkeys("crnm", 2))) in (True, False)


def position(data, _):
    λ = PartitionSpace().read(data.decode(errors="ignore"))
    assert λ.size > 1000 or Partition(str(λ)) == λ


def file(data, folder):
    (folder / "c.yaml").write_bytes(data)
    load_file(folder / "c.yaml")


def seeds(name):
    """Inputs to start from: the project's own files, and the texts in its tests."""
    if name == "file":
        tour = (ROOT / "conjectures.yaml").read_text(encoding="utf-8")
        games = (ROOT / "conjecture_lab/games/catalogue.yaml").read_text(encoding="utf-8")
        rules = (
            f"games:\n my_{rule}".replace("\n ", "\n  ") for rule in re.split(r"\n(?=\w)", games)
        )
        return [*tour.split("\n\n"), *(rule.replace("\n  my_", "\n my_") for rule in rules)]
    source = "language/test_meaning.py" if name == "claim" else "partitions/test_notation.py"
    return re.findall(r'"([^"\n]+)"', (ROOT / "tests" / source).read_text(encoding="utf-8"))


def main():
    target = {"claim": claim, "position": position, "file": file}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        (corpus := Path(scratch) / "corpus").mkdir()
        for i, seed in enumerate(seeds(sys.argv[1])):
            (corpus / str(i)).write_text(seed, encoding="utf-8")

        def attempt(data):
            with suppress(LabError):
                target(data, Path(scratch))

        atheris.Setup([sys.argv[0], str(corpus), "-timeout=60", *sys.argv[2:]], attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
