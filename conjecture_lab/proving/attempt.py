"""What a prover comes back with."""

from dataclasses import dataclass

from conjecture_lab.checking.results import Proof
from conjecture_lab.checking.tally import Failure


@dataclass(frozen=True)
class Attempt:
    """A `proof`, or the `reason` that there is none.

    A `suspect` is where the claim seems to fail. It refutes nothing until the solver confirms it.
    """

    proof: Proof | None = None
    reason: str | None = None
    suspect: Failure | None = None
