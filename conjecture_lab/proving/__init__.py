"""Proofs for infinite domains: induction on families, and automata for all partitions."""
