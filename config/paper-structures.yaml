seed: 1
papers: true
results_dir: results/paper
studies:
  # Das, section 4.5, case 1: beams with random properties, joined by rods with random matrices.
  das_frame_case_1: &das_frame
    kind: dynamics
    substructures: &das_frame_parts
      beam 1: &das_beam
        beam:
          length: 2.1
          radius: {uniform: [0.0248, 0.0253]}
          density: {uniform: [7457.5, 8242.5]}
          E: {uniform: [1.9e11, 2.1e11]}
        damping: {uniform: [0.0005, 0.0015]}
        modes: 10
        residual: false
      beam 5: *das_beam
      beam 9: *das_beam
      rod 2: &das_rod  # the thesis does not state the number of elements
        rod: &das_steel {length: 1, radius: 0.025, density: 7850, E: 2e11, elements: 4}
        damping: {uniform: [0.0005, 0.0015]}
        dispersion: 0.4
      rod 3: *das_rod
      rod 4: *das_rod
      rod 6: *das_rod
      rod 7: *das_rod
      rod 8: *das_rod
    joints:
      - [{part: beam 1, at: &das_first {uniform: [0.495, 0.505]}}, {part: rod 2, at: 0}]
      - [{part: beam 1, at: &das_second {uniform: [0.795, 0.805]}}, {part: rod 3, at: 0}]
      - [{part: beam 1, at: &das_third {uniform: [1.095, 1.105]}}, {part: rod 4, at: 0}]
      - [{part: beam 5, at: *das_first}, {part: rod 2, at: 1}, {part: rod 6, at: 0}]
      - [{part: beam 5, at: *das_second}, {part: rod 3, at: 1}, {part: rod 7, at: 0}]
      - [{part: beam 5, at: *das_third}, {part: rod 4, at: 1}, {part: rod 8, at: 0}]
      - [{part: beam 9, at: *das_first}, {part: rod 6, at: 1}]
      - [{part: beam 9, at: *das_second}, {part: rod 7, at: 1}]
      - [{part: beam 9, at: *das_third}, {part: rod 8, at: 1}]
    loads:  # at the thesis' four places on the beams; the sizes and signs are our reading
      - {part: beam 1, at: &das_tip {uniform: [1.895, 1.905]}, value: 1}
      - {part: beam 5, at: {uniform: [0.165, 0.175]}, value: 1}
      - {part: beam 5, at: *das_tip, dof: 2, value: 1}
      - {part: beam 9, at: *das_tip, value: 1}
    outputs: [{part: beam 1, at: *das_first, name: W31}]
    units: m
    frequencies: {start: 1, stop: 300, step: 1}
    probes: [42, 113, 208]
    draws: 575

  # Case 2: the rods' FRFs are random, by the thesis' own law. The dispersions are its stated
  # set-up, which it read off its Figure 4.2. Our Figure 4.2 does not use them.
  das_frame_case_2:
    <<: *das_frame
    substructures:
      <<: *das_frame_parts
      rod 2: {rod: *das_steel, damping: 0.001, dispersion: {frf: 0.2513, passive: false}}
      rod 3: {rod: *das_steel, damping: 0.001, dispersion: {frf: 0.2542, passive: false}}
      rod 4: {rod: *das_steel, damping: 0.001, dispersion: {frf: 0.2462, passive: false}}
      rod 6: {rod: *das_steel, damping: 0.001, dispersion: {frf: 0.2406, passive: false}}
      rod 7: {rod: *das_steel, damping: 0.001, dispersion: {frf: 0.2510, passive: false}}
      rod 8: {rod: *das_steel, damping: 0.001, dispersion: {frf: 0.2799, passive: false}}

  # Das, section 5.4, from start to end: specimens, the law fitted to them, and the cantilever.
  # The thesis' specimens are simulated too, on a mesh that it does not state.
  das_composite:
    kind: homogenization
    inclusions: {count: 100, size: 32, fraction: [0.028, 0.032]}
    phases: &das_phases
      0: {E: 73e9, nu: 0.33, name: matrix}
      1: {E: 730e9, nu: 0.15, name: inclusions}
    bounds: &das_bounds {fractions: {1: [0.01, 0.05]}}
    units: Pa
    boundary: subc
    refine: 4  # one element in an inclusion would be too stiff
    scatter: false
    law: kummer-beta
    draws: 100000

  # Sections 5.4.4 and 5.4.5 from their stated set-up, the thesis' own law (5.52).
  das_composite_given_law:
    kind: homogenization
    parameters:
      a: 7.5926
      b: 36.3529
      tilt:
        - [14.2379, -17.5549, 1.2482]
        - [-17.5549, -13.3125, -3.8675]
        - [1.2482, -3.8675, -6.9579]
    phases: *das_phases
    bounds: *das_bounds
    units: Pa
    draws: 100000
    slice_draws: 100000
    cantilever: true

  # The check of the Wishart sampler in a footnote to section 5.3.1.
  das_wishart:
    kind: homogenization
    parameters: {a: 1.0653, tilt: [[0.5, 0, 0], [0, 0.5, 0], [0, 0, 0.5]]}
    draws: 100
