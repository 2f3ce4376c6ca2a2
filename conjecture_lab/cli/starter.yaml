# A conjecture file. Try it with:
#   conjlab check                 search for counterexamples
#   conjlab prove                 try to prove what holds
#   conjlab report --out report   browse the verdicts
# `conjlab games` and `conjlab features` list the names that you can use.
#
# For help from your editor, run `conjlab schema --out conjectures.schema.json` and make the
# first line of this file: # yaml-language-server: $schema=conjectures.schema.json

max_size: 30 # check every partition up to this size, unless an entry says otherwise

games: # rules of your own; leave this out if the built-in games will do
  small_blocks:
    piece: block # cell, domino, rectangle or block
    where: area in {1, 3} # which pieces may be taken
    select: any # one, any, interval, diagonal or diagonal_subset

conjectures:
  # g is the Grundy value, and λ' is the conjugate. You may type `lambda` for λ.
  - id: symmetric
    game: small_blocks
    claim: g(λ) = g(λ')

  # A shape is a family of positions. P means that the player to move loses.
  - id: two-rows
    game: rectangle_corners
    shape: [n, m]
    claim: P iff n = m + 1

  # This one is false, and the lab draws the smallest position at which it fails.
  - id: small-values
    game: diagonal_corners
    claim: g <= 3
    expect: refuted
