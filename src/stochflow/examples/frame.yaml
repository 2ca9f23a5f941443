# The frame of Das 2008, section 4.5. Run with: stochflow run dynamics.yaml
# Every key is listed by: stochflow reference
seed: 1
studies:
  frame: &frame  # the thesis' case 1; its results go to results/frame/
    kind: dynamics
    substructures: &parts
      # Or from files: {stiffness: K.mtx, mass: M.mtx, damping: 0.02, dispersion: 0.2}
      # Or as measured: {frf: part.uff, dispersion: 0.1}
      beam 1: &beam
        beam:
          length: 2.1
          radius: {uniform: [0.0248, 0.0253]}
          density: {uniform: [7457.5, 8242.5]}
          E: {uniform: [1.9e11, 2.1e11]}
        damping: {uniform: [0.0005, 0.0015]}
      beam 5: *beam
      beam 9: *beam
      rod 2: &rod
        rod: &steel {length: 1, radius: 0.025, density: 7850, E: 2e11, elements: 4}
        damping: {uniform: [0.0005, 0.0015]}
        dispersion: 0.4
      rod 3: *rod
      rod 4: *rod
      rod 6: *rod
      rod 7: *rod
      rod 8: *rod
    joints:  # each lists points that move together
      - [{part: beam 1, at: &a {uniform: [0.495, 0.505]}}, {part: rod 2, at: 0}]
      - [{part: beam 1, at: &b {uniform: [0.795, 0.805]}}, {part: rod 3, at: 0}]
      - [{part: beam 1, at: &c {uniform: [1.095, 1.105]}}, {part: rod 4, at: 0}]
      - [{part: beam 5, at: *a}, {part: rod 2, at: 1}, {part: rod 6, at: 0}]
      - [{part: beam 5, at: *b}, {part: rod 3, at: 1}, {part: rod 7, at: 0}]
      - [{part: beam 5, at: *c}, {part: rod 4, at: 1}, {part: rod 8, at: 0}]
      - [{part: beam 9, at: *a}, {part: rod 6, at: 1}]
      - [{part: beam 9, at: *b}, {part: rod 7, at: 1}]
      - [{part: beam 9, at: *c}, {part: rod 8, at: 1}]
    loads:  # the thesis' are only partly legible; dof 2 takes a moment
      - {part: beam 1, at: &tip {uniform: [1.895, 1.905]}, value: 1}
      - {part: beam 5, at: {uniform: [0.165, 0.175]}, value: 1}
      - {part: beam 5, at: *tip, dof: 2, value: 1}
      - {part: beam 9, at: *tip, value: 1}
    outputs: [{part: beam 1, at: *a, name: W31}]
    frequencies: {start: 1, stop: 300, step: 1}
    probes: [42, 113, 208]
    draws: 575

  frame_by_frfs:  # case 2: the rods' FRFs are random, with the dispersions that the thesis found
    <<: *frame
    substructures:
      <<: *parts
      rod 2: {rod: *steel, damping: 0.001, dispersion: {frf: 0.2513}}
      rod 3: {rod: *steel, damping: 0.001, dispersion: {frf: 0.2542}}
      rod 4: {rod: *steel, damping: 0.001, dispersion: {frf: 0.2462}}
      rod 6: {rod: *steel, damping: 0.001, dispersion: {frf: 0.2406}}
      rod 7: {rod: *steel, damping: 0.001, dispersion: {frf: 0.251}}
      rod 8: {rod: *steel, damping: 0.001, dispersion: {frf: 0.2799}}
