# Calibration on simulated data, each with the truth that made it.
seed: 1
studies:
  spring:  # nine lives of three springs, by the enhanced GLUE sampler
    kind: calibration
    model: $EXAMPLES/spring_life.py:life
    parameters:
      coefficient: {uniform: [1200, 2000]}
      strength: {uniform: [1500, 2500]}
      exponent: -0.0725
    data: $EXAMPLES/spring_life.csv
    observed: cycles
    noise_model: multiplicative
    noise: {uniform: [0.02, 1]}
    method: marginal
    folds: 0
    truth: {coefficient: 1500, strength: 1900, noise: 0.3}

  crack:  # m and ln C are almost perfectly correlated, and 40% of the prior gives no number
    kind: calibration
    model: $EXAMPLES/crack_growth.py:length
    parameters:
      m: {uniform: [3.3, 4.3]}
      log_c: {uniform: [-23.719, -21.416]}
    data: $EXAMPLES/crack_growth.csv
    observed: length
    bias: {uniform: [-0.005, 0.005]}
    noise: {uniform: [0.00005, 0.002]}
    level: 0.9
    truth: {m: 3.8, log_c: -22.6204, bias: 0.002, noise: 0.0005}

  solder:
    kind: calibration
    model: $EXAMPLES/solder_joint.py:shear
    parameters:
      resistance: {uniform: [-1, 1]}
      activation: {uniform: [-1, 1]}
      hardening: {uniform: [-1, 1]}
      sensitivity: {uniform: [-1, 1]}
    data: $EXAMPLES/solder_joint.csv
    observed: shear
    bias: {normal: [0, 0.5]}
    level: 0.9
    truth: {resistance: 0.3, activation: -0.2, hardening: 0.1, sensitivity: 0.2, bias: 0.2, noise: 0.1}

  # The MSEP by method, number of readings and prior. The variance of the noise is 0.16.
  msep_50: &msep
    kind: calibration
    model: $EXAMPLES/crop_yield.py:harvest
    parameters:
      plateau: {normal: [9, 1.5]}
      slope: {lognormal: [0.03, 0.015]}
      need: {normal: [130, 40]}
    data: $EXAMPLES/crop_yield_50.csv
    observed: harvest
    noise: 0.4
    compare: [glue, metropolis]
    truth: {plateau: 10, slope: 0.035, need: 150}
  msep_6:
    <<: *msep
    data: $EXAMPLES/crop_yield_6.csv
  msep_narrow:  # its priors exclude the truth, so its checks fail
    <<: *msep
    parameters:
      plateau: {uniform: [8.5, 9.5]}
      slope: {uniform: [0.02, 0.03]}
      need: {uniform: [110, 130]}

  # Collocation rings around a jump, and the posterior inherits the ripples.
  step_pade: &step
    kind: surrogate
    model: $EXAMPLES/jump_inversion.py:step
    parameters: {z: {uniform: [-1, 1]}}
    nodes: 10
  step_collocation:
    <<: *step
    method: collocation
  step_exact_inverse: &step_inverse
    kind: calibration
    model: $EXAMPLES/jump_inversion.py:step
    parameters: {z: {uniform: [-1, 1]}}
    data: $EXAMPLES/jump_step.csv
    observed: reading
    noise: 0.1
    folds: 0
    truth: {z: 0.5}
  step_pade_inverse:
    <<: *step_inverse
    model: {study: step_pade}
  step_collocation_inverse:
    <<: *step_inverse
    model: {study: step_collocation}

  diffusion_pade: &diffusion
    kind: surrogate
    model: $EXAMPLES/jump_inversion.py:diffusion
    parameters: {z: {uniform: [-1, 1]}, x: {uniform: [-1, 1]}}
    nodes: 11
  diffusion_collocation:
    <<: *diffusion
    method: collocation
  diffusion_exact_inverse: &diffusion_inverse
    kind: calibration
    model: $EXAMPLES/jump_inversion.py:diffusion
    parameters: {z: {uniform: [-1, 1]}}
    data: $EXAMPLES/jump_diffusion.csv
    observed: u
    noise: 0.7071
    folds: 0
    truth: {z: -0.8}
  diffusion_pade_inverse:
    <<: *diffusion_inverse
    model: {study: diffusion_pade}
  diffusion_collocation_inverse:
    <<: *diffusion_inverse
    model: {study: diffusion_collocation}
