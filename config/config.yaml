# Quick examples on simulated data. Every key is described in config/README.md.
seed: 1
studies:
  # The lognormal field of Das 2008, section 2.4: a row per realization.
  lognormal:
    kind: field
    data: {simulate: lognormal_field, rows: 1500}
    density: maxent
    order: 4
    draws: 100000

  # A thermistor chain with calm and active spells, cut into segments of 11 minutes.
  thermistors:
    kind: field
    data: {simulate: thermistor_chain, rows: 4400}
    time: time
    segment: 11
    detrend: linear
    units: °C

  # The alloy of Das 2008, section 5.4: 100 specimens with about 3% of stiff inclusions.
  alloy:
    kind: homogenization
    inclusions: {count: 100, size: 32, fraction: [0.028, 0.032]}
    phases:
      0: {E: 73e9, nu: 0.33, name: matrix}
      1: {E: 730e9, nu: 0.15, name: inclusions}
    bounds: {fractions: {1: [0.01, 0.05]}}
    units: Pa

  # Breath alcohol from simulated skin readings, after training on 12 episodes.
  nights:
    kind: deconvolution
    simulate: {training: 12, signals: 3}
    input_units: g/dL
    output_units: g/dL

  # The first study's field as the conductivity of a wall, through an outside program.
  wall:
    kind: propagation
    inputs: lognormal
    model:
      command: ["{{ python }}", $EXAMPLES/wall_solver.py, wall.deck, result.txt]
      template: $EXAMPLES/wall.deck
      output: result.txt
      timeout: 60
    parameters:
      source: {normal: [2e5, 1e4]}
    units: {source: W/m³, flux: W/m²}
    draws: 200

  # A density of traffic with a shock in it, as a function of the inflow and the place.
  queue:
    kind: surrogate
    model: $EXAMPLES/shock_models.py:traffic
    parameters: {upstream: {uniform: [0.2, 0.6]}, x: {uniform: [-0.8, 0.2]}}
    nodes: 20
    units: {value: "1"}

  # The two floors whose sway says most about a shear building's drift in the wind.
  building:
    kind: design
    model: $EXAMPLES/shear_building.py:sway
    prediction: $EXAMPLES/shear_building.py:wind_drift
    candidates: $EXAMPLES/shear_building_floors.csv
    parameters: {k1: &k {lognormal: [200, 30]}, k2: *k, k3: *k, k4: *k, k5: *k, k6: *k}
    sensors: 2
    noise: 0.02
    units: {first storey: mm, second storey: mm}
    draws: 256

  # Paris' law from simulated crack lengths, read by a gauge with a bias.
  crack:
    kind: calibration
    model: $EXAMPLES/crack_growth.py:length
    parameters: {m: {uniform: [3.3, 4.3]}, log_c: {uniform: [-23.719, -21.416]}}
    data: $EXAMPLES/crack_growth.csv
    observed: length
    units: {length: m, bias: m, noise: m}
    bias: {uniform: [-0.005, 0.005]}
    truth: {m: 3.8, log_c: -22.6204, bias: 0.002, noise: 0.0005}

  # A mass somewhere on a cantilever whose mass and stiffness are random matrices.
  cantilever:
    kind: dynamics
    substructures:
      arm:
        beam: {length: 1, E: 70e9, density: 2700, radius: 0.015, ends: [clamped, free]}
        damping: 0.02
        dispersion: 0.2
      block: {mass: {normal: [0.5, 0.02]}}
    joints: [[{part: arm, at: {uniform: [0.6, 0.7]}}, {part: block}]]
    loads: [{part: arm, at: 1}]
    outputs: [{part: arm, at: 1, name: tip}]
    frequencies: {start: 1, stop: 400, step: 1}
    units: m
    draws: 500
