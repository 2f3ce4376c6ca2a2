"""The claim language: parsing, type checking and evaluation."""
