# Diagonal Corners: the lemmas of README.md, and what goes beyond the tour.
conjectures:
  - id: conjugate-moves
    game: diagonal_corners
    claim: options(λ') = set(μ' for μ in options)
    max_size: 24

  - id: staircase-move
    game: diagonal_corners
    shape: staircase(n)
    vars: {n: 1..60}
    claim: options = {staircase(n - 1)}

  - id: hooks-misere
    game: diagonal_corners
    play: misere
    shape: [c, 1^(r-1)]
    claim: g = ((c + r) mod 2) + (1 if even(min(c, r)) and abs(c - r) <= 1 else 0)
    expect: proved

  - id: two-rows-misere
    game: diagonal_corners
    play: misere
    shape: [n, m]
    claim: g = (2 if n = m + 2 and odd(n) else m mod 2 if n <= m + 1 else (size + 1) mod 2)
    expect: proved

  - id: count-of-moves
    game: diagonal_corners
    claim: len(options) = len(set(corner_ranks))
    max_size: 30

  - id: at-most-seven
    game: diagonal_corners
    claim: g <= 7
    max_size: 80
    note: This holds on six billion partitions, and then fails at size 111. That takes 7 GB.
