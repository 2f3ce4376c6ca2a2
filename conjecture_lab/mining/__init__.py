"""Finding laws in a game's values, and repairing refuted ones."""
