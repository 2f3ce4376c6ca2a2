max_size: 12

games:
  halving:
    state: [t]
    moves:
      - to: [t - r]
        for:
          r: 1..ceil(t/2)

conjectures:
  - id: lctr-bound
    game: lctr
    claim: g <= 2
    source: arXiv:2207.04990
  - id: diagonal-small
    game: diagonal_corners
    claim: g <= 3
    max_size: 22
  - id: diagonal-ranks
    game: diagonal_corners
    claim: g determined by multiset(corner_ranks)
    expect: refuted
  - id: rit-conjugate
    game: rit
    claim: g(λ) = g(λ')
    where: size > 2
    max_size: 6
    expect: refuted
  - id: halving-losing
    game: halving
    claim: P iff t = 2^k − 2
    note: A needle in a note.
  - id: halving-small
    game: halving
    claim: g < 3
    expect: refuted
  - id: large
    game: lctr
    shape: "[50^30, 25^20]"
    claim: g = 1
    expect: refuted
  - id: misspelt
    game: lctr
    claim: g = n mod 2
