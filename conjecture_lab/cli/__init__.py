"""The `conjlab` command: one small module for each of its commands."""


def main() -> None:
    from conjecture_lab.cli.app import run

    run()
