"""Conjecture files, their domains, and the search for counterexamples."""
