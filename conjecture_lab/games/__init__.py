"""Kinds of rule, and the catalogue of built-in games."""
