"""The `conjlab` command: one small module for each of its commands."""

import os


def main() -> None:
    # No work here is linear algebra, and the idle threads of OpenBLAS would slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from conjecture_lab.cli.app import run

    run()
