# Domino Corners: the lemmas of README.md, and the families by induction.
max_size: 30

conjectures:
  - id: one-less
    game: domino_corners
    claim: all(weight(μ, 2) = weight(λ, 2) - 1 for μ in options)

  - id: cores
    game: domino_corners
    claim: terminal iff weight(λ, 2) = 0

  - id: conjugate-moves
    game: domino_corners
    claim: options(λ') = set(μ' for μ in options)

  - id: rectangles-losing
    game: domino_corners
    where: is_rectangle
    claim: P iff size mod 4 in {0, 1}
    expect: proved

  - id: hooks
    game: domino_corners
    shape: [c, 1^(r-1)]
    claim: g = weight(λ, 2) mod 2
    expect: proved

  - id: hooks-misere
    game: domino_corners
    play: misere
    shape: [c, 1^(r-1)]
    claim: g = 1 - (weight(λ, 2) mod 2)
    expect: proved

  - id: two-rows
    game: domino_corners
    shape: [n, m]
    claim: g = ((n - m)//2 if even(n) else (n + m)//2) mod 2
    expect: proved

  - id: two-rows-misere
    game: domino_corners
    play: misere
    shape: [n, m]
    claim: g = 1 - (weight(λ, 2) mod 2)
    expect: proved

  - id: five-rows
    game: domino_corners
    shape: [a, b, c, e, f]
    claim: g = weight(λ, 2) mod 2
    expect: proved
