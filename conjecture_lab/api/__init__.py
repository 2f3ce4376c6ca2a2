"""The public functions. `conjecture_lab` exports them."""
