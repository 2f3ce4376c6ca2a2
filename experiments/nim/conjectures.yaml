# Nim and the token game: the lemmas of README.md, and what goes beyond the tour.
max_size: 24

conjectures:
  - id: never-the-same
    game: nim
    claim: all(nim_sum(μ) != nim_sum for μ in options)

  - id: each-smaller
    game: nim
    claim: all(any(nim_sum(μ) = v for μ in options) for v in 0..nim_sum - 1)

  - id: one-heap
    game: nim
    shape: [n]
    claim: g = n
    expect: proved

  - id: two-heaps
    game: nim
    shape: [a, b]
    claim: P iff nim_sum = 0
    expect: proved

  - id: token-losing
    game: grid_token
    claim: P iff right mod 3 = 0 and (n mod 3 != 1 or even(above))
    expect: proved

  - id: token-row
    game: grid_token
    shape: [above, 0, n]
    vars: {above: 0..12, n: 1..40}
    let:
      losing: count(P([above, right, n]) for right in 0..n - 1)
    claim: losing = (0 if n mod 3 = 1 and odd(above) else ceil(n/3))
