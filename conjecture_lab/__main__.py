"""`python -m conjecture_lab` is `conjlab`."""

from conjecture_lab.cli import main

main()
