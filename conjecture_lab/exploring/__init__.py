"""Looking at a game before there is a claim: grids, sequences, censuses, comparisons, exports."""
