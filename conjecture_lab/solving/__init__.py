"""Solvers: Grundy values computed from a rule."""
