# Theorems on infinite families. benchmarks/run.py times each; the tests prove all but the slowest.
games:
  reduced_blocks:
    state: [t]
    moves:
      - to: [t - r]
        for:
          r: 1..ceil(t/2)

conjectures:
  - id: domino-hooks
    game: domino_corners
    shape: [c, 1^(r-1)]
    claim: g = weight(λ, 2) mod 2
    expect: proved
  - id: domino-hooks-misere
    game: domino_corners
    play: misere
    shape: [c, 1^(r-1)]
    claim: g = 1 - (weight(λ, 2) mod 2)
    expect: proved
  - id: domino-two-rows
    game: domino_corners
    shape: [n, m]
    claim: g = weight(λ, 2) mod 2
    expect: proved
  - id: domino-two-rows-misere
    game: domino_corners
    play: misere
    shape: [n, m]
    claim: g = 1 - (weight(λ, 2) mod 2)
    expect: proved
  - id: domino-five-rows
    game: domino_corners
    shape: [a, b, c, e, f]
    claim: g = weight(λ, 2) mod 2
    expect: proved
  - id: interval-hooks
    game: interval_corners
    shape: [c, 1^(r-1)]
    where: c >= 2 and r >= 2
    claim: g = ((c + r) mod 2) + (2 if even(min(c, r)) else 0)
    expect: proved
  - id: interval-hooks-misere
    game: interval_corners
    play: misere
    shape: [c, 1^(r-1)]
    claim: g = ((c + r) mod 2) + (2 if even(min(c, r)) else 0)
    expect: proved
  - id: interval-two-rows
    game: interval_corners
    shape: [n, m]
    claim: g = ((n mod 2) + 2 if odd(m) and n > m else (n + m) mod 2)
    expect: proved
  - id: interval-two-rows-misere
    game: interval_corners
    play: misere
    shape: [n, m]
    claim: g = (1 if n = 1 else (n mod 2) + 2 if odd(m) and n > m else (n + m) mod 2)
    expect: proved
  - id: diagonal-hooks
    game: diagonal_corners
    shape: [c, 1^(r-1)]
    claim: g = (c mod 2 if c = r else 2 if abs(c - r) = 1 and even(min(c, r)) else size mod 2)
    expect: proved
  - id: diagonal-hooks-misere
    game: diagonal_corners
    play: misere
    shape: [c, 1^(r-1)]
    claim: g = ((c + r) mod 2) + (1 if even(min(c, r)) and abs(c - r) <= 1 else 0)
    expect: proved
  - id: diagonal-two-rows
    game: diagonal_corners
    shape: [n, m]
    claim: g = (2 if n = m + 2 and odd(n) else (m + 1) mod 2 if n <= m + 1 else size mod 2)
    expect: proved
  - id: diagonal-two-rows-misere
    game: diagonal_corners
    play: misere
    shape: [n, m]
    claim: g = (2 if n = m + 2 and odd(n) else m mod 2 if n <= m + 1 else (size + 1) mod 2)
    expect: proved
  - id: rectangle-one-row
    game: rectangle_corners
    shape: [n]
    claim: g = n
    expect: proved
  - id: rectangle-hooks
    game: rectangle_corners
    shape: [c, 1^(r-1)]
    claim: P iff c = r and r >= 2
    expect: proved
  - id: rectangle-two-rows
    game: rectangle_corners
    shape: [n, m]
    claim: P iff n = m + 1
    expect: proved
  - id: rectangle-three-rows
    game: rectangle_corners
    shape: [x, y, z]
    claim: P iff x = (max(2z, 3) if y = z else y if y = z + 1 else y + z + 1)
    expect: proved
  - id: nim-two-heaps
    game: nim
    shape: [a, b]
    claim: P iff nim_sum = 0
    expect: proved
  - id: nim-a-b-1
    game: nim
    shape: [a, b, 1]
    claim: P iff even(b) and a = b + 1
    expect: proved
  - id: grid-token
    game: grid_token
    claim: P iff right mod 3 = 0 and (n mod 3 != 1 or even(above))
    expect: proved
  - id: reduced-blocks
    game: reduced_blocks
    claim: P iff t = 2^k - 2
    expect: proved
  - id: reduced-blocks-values
    game: reduced_blocks
    claim: g = (odd_part(t + 2) - 1)/2
    expect: proved
