seed: 1
papers: true
results_dir: results/paper
studies:
  # Chantrasmi and Iaccarino, section 2.1: the front's members, from the most accurate on.
  pade_sign: &pade_sign
    <<: &pade_as_published {kind: surrogate, choice: paper, norms: exact}
    model: $EXAMPLES/jump_examples.py:sign
    parameters: &pade_line {x: {uniform: [-1, 1]}}
    nodes: 30
    max_denominator: 6
  pade_sign_2: {<<: *pade_sign, smoother: 1}
  pade_sign_even: {<<: *pade_sign, orders: [25, 4, 2]}  # the most accurate with L = 2
  pade_sign_odd: {<<: *pade_sign, orders: [24, 5, 3]}  # and with L = 3
  pade_wave_20: &pade_wave_20
    <<: *pade_sign
    model: $EXAMPLES/jump_examples.py:square_wave
    nodes: 20
  pade_wave_20_2: {<<: *pade_wave_20, smoother: 1}
  pade_wave_20_3: {<<: *pade_wave_20, smoother: 2}
  pade_wave_20_5: {<<: *pade_wave_20, smoother: 4}
  pade_wave_40: &pade_wave_40 {<<: *pade_wave_20, nodes: 40}
  pade_wave_40_2: {<<: *pade_wave_40, smoother: 1}
  pade_wave_40_4: {<<: *pade_wave_40, smoother: 3}
  pade_wave_40_6: {<<: *pade_wave_40, smoother: 5}

  # Section 2.2: roughness against the number of nodes.
  pade_slopes:
    <<: *pade_as_published
    model: $EXAMPLES/jump_examples.py:slopes
    parameters: *pade_line
    nodes: 30
    convergence: [4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28]

  # Section 3.2.1: one simulated reading of a step, inverted exactly and through two surrogates.
  pade_step: &pade_step
    <<: *pade_as_published
    model: $EXAMPLES/jump_inversion.py:step
    parameters: &pade_prior {z: {uniform: [-1, 1]}}
    nodes: 10
  pade_step_sc: {<<: *pade_step, method: collocation}
  pade_step_exact_inverse: &pade_step_inverse
    kind: calibration
    model: $EXAMPLES/jump_inversion.py:step
    parameters: *pade_prior
    data: $EXAMPLES/jump_step.csv
    observed: reading
    noise: 0.1
    method: glue  # with one unknown, weighted draws of the prior miss no mode
    draws: 200000
    folds: 0
    truth: {z: 0.5}
  pade_step_inverse: {<<: *pade_step_inverse, model: {study: pade_step}}
  pade_step_sc_inverse: {<<: *pade_step_inverse, model: {study: pade_step_sc}}

  # Section 3.2.2. The diffusion problem is a stand-in. For another u(z, x), replace `model` in
  # pade_heat_11 and in pade_heat_exact_inverse, and the latter's `data`, `observed` and `truth`.
  pade_heat_11: &pade_heat
    <<: *pade_as_published
    model: $EXAMPLES/jump_inversion.py:diffusion
    parameters: {z: {uniform: [-1, 1]}, x: {uniform: [-1, 1]}}
    nodes: 11
  pade_heat_21: {<<: *pade_heat, nodes: 21}
  pade_heat_31: {<<: *pade_heat, nodes: 31}
  pade_heat_sc_11: {<<: *pade_heat, method: collocation}
  pade_heat_sc_21: {<<: *pade_heat, method: collocation, nodes: 21}
  pade_heat_sc_31: {<<: *pade_heat, method: collocation, nodes: 31}
  pade_heat_exact_inverse: &pade_heat_inverse
    <<: *pade_step_inverse
    model: $EXAMPLES/jump_inversion.py:diffusion
    data: $EXAMPLES/jump_diffusion.csv
    observed: u
    noise: 0.7071
    draws: 50000
    truth: {z: -0.8}
  pade_heat_11_inverse: {<<: *pade_heat_inverse, model: {study: pade_heat_11}}
  pade_heat_21_inverse: {<<: *pade_heat_inverse, model: {study: pade_heat_21}}
  pade_heat_31_inverse: {<<: *pade_heat_inverse, model: {study: pade_heat_31}}
  pade_heat_sc_11_inverse: {<<: *pade_heat_inverse, model: {study: pade_heat_sc_11}}
  pade_heat_sc_21_inverse: {<<: *pade_heat_inverse, model: {study: pade_heat_sc_21}}
  pade_heat_sc_31_inverse: {<<: *pade_heat_inverse, model: {study: pade_heat_sc_31}}

  # The enhanced GLUE article. All its readings are stand-ins. For real ones, replace `data`,
  # `observed` and `units`, set `parameters` and `noise` to suit them, and remove `truth`.
  glue_spring: &glue_spring  # nine lives of three springs
    <<: &glue_enhanced
      kind: calibration
      method: marginal
      max_runs: 30000000  # affords the article's Latin hypercube of 10,000
      draws: 5000
      level: 0.9
      folds: 0
    model: $EXAMPLES/spring_life.py:life
    parameters:
      coefficient: {uniform: [1200, 2000]}
      strength: {uniform: [1500, 2500]}
      exponent: -0.0725
    data: $EXAMPLES/spring_life.csv
    observed: cycles
    along: mean  # tells the springs apart
    noise_model: multiplicative
    noise: {uniform: [0.02, 1]}
    units: {coefficient: MPa, strength: MPa, mean: MPa}
    truth: {coefficient: 1500, strength: 1900, noise: 0.3}
  glue_spring_mcmc: {<<: *glue_spring, method: metropolis}

  # By chance the true curve runs along the lower edge of the band, so the held-out check fails.
  glue_crack: &glue_crack
    <<: *glue_enhanced
    model: $EXAMPLES/crack_growth.py:length
    parameters:
      m: {uniform: [3.3, 4.3]}
      log_c: {uniform: [-23.719, -21.416]}
    data: $EXAMPLES/crack_growth.csv
    observed: length
    holdout: 0.58  # leaves the article's ten readings
    bias: {uniform: [-0.005, 0.005]}
    noise: {uniform: [0.00005, 0.002]}
    units: {length: m, bias: m, noise: m}
    truth: {m: 3.8, log_c: -22.6204, bias: 0.002, noise: 0.0005}
  glue_crack_mcmc: {<<: *glue_crack, method: metropolis}

  glue_solder_prior:  # the response surface is made up, so replace `model` too
    <<: &glue_joint
      model: $EXAMPLES/solder_joint.py:response
      parameters:
        resistance: {uniform: [-1, 1]}
        activation: {uniform: [-1, 1]}
        hardening: {uniform: [-1, 1]}
        sensitivity: {uniform: [-1, 1]}
      data: $EXAMPLES/solder_joint.csv
      units: {displacement: µm, stress: MPa, phase: cycles}
    kind: propagation
    draws: 2000
  glue_solder:
    <<: [*glue_joint, *glue_enhanced]
    observed: [displacement, stress]  # of Figures 5 and 6
    noise: {displacement: {uniform: [0.02, 2]}, stress: {uniform: [0.05, 5]}}
    truth: {resistance: 0.6, activation: -0.4, hardening: 0.3, sensitivity: 0.4}

  # Section 5.2: 100 data sets, each fitted alone and tested on 1,000 fresh cases. The crop model is
  # a stand-in too, so also replace `model`, `specimen` and `test`.
  glue_msep_6: &glue_msep
    kind: calibration
    model: $EXAMPLES/crop_yield.py:harvest
    parameters:
      plateau: {normal: [9, 1.5]}
      slope: {lognormal: [0.03, 0.015]}
      need: {normal: [130, 40]}
    data: $EXAMPLES/crop_yield_6.csv
    test: $EXAMPLES/crop_yield_fresh.csv
    observed: harvest
    specimen: set
    separate: all
    noise: 0.4  # the article's variance is 0.16
    method: glue
    compare: metropolis
    draws: 2000
    truth: {plateau: 10, slope: 0.035, need: 150}
  glue_msep_50: {<<: *glue_msep, data: $EXAMPLES/crop_yield_50.csv}
  glue_msep_narrow_6: &glue_msep_narrow  # its priors exclude the truth, so its checks fail
    <<: *glue_msep
    parameters:
      plateau: {uniform: [8.5, 9.5]}
      slope: {uniform: [0.02, 0.03]}
      need: {uniform: [110, 130]}
    method: adaptive
    compare: null
  glue_msep_narrow_50: {<<: *glue_msep_narrow, data: $EXAMPLES/crop_yield_50.csv}

  # Argyris et al.: two of six gauges on a linear model of our own, by both approaches.
  argyris_parameters_local: &argyris_parameters
    kind: design
    model: $EXAMPLES/linear_beam.py:bending
    parameters: {force: {normal: [1, 1]}, couple: {normal: [0, 0.5]}, pressure: {normal: [2, 1]}}
    candidates: $EXAMPLES/linear_beam_gauges.csv
    sensors: 2
    noise: 0.2
    method: local
  argyris_parameters_global: {<<: *argyris_parameters, method: global}
  argyris_prediction_local: &argyris_prediction
    <<: *argyris_parameters
    prediction: $EXAMPLES/linear_beam.py:deflection
  argyris_prediction_global: {<<: *argyris_prediction, method: global}
