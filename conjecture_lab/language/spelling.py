"""From the characters that people paste to those that the grammar reads."""

_SAME = str.maketrans({"−": "-", "–": "-", "′": "'", "’": "'", "∈": " in "})


def respell(text: str) -> str:
    """`text` with each typographic variant replaced by its plain form."""
    return text.translate(_SAME).strip()
