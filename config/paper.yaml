# The studies behind the published works' figures and tables; docs/papers.md describes `make paper`.
# Each names its work's own method, so some fail checks that our defaults would pass.
seed: 1
papers: true
results_dir: results/paper
studies:
  das_lognormal:  # Das, section 2.4: maximum entropy for a simulated lognormal field
    kind: field
    data: {simulate: lognormal_field, rows: 1500, matched: true}
    variance: 0.99
    point_variance: 0
    density: maxent
    margin: 0
    order: 2
    chains: 950000
    intervals: fisher
    draws: 2170

  # Das, section 3.3. Three simulated thermistor chains stand in for SWARM95. For the real records,
  # replace `data` by a file per string, [tav309.csv, tav307.csv, tav598.csv], with a column per
  # sensor from top to bottom, and give their `time` column and calm `windows`. Approach 2 follows.
  das_approach_1: &das_approach_1  # histograms of pairs of modes
    kind: field
    data: {simulate: shelf_chain, rows: 17281, records: 3, seed: 1}
    time: time
    windows:  # eight calm zones of 99 minutes
      - ["2000-01-01 14:00", "2000-01-01 15:38"]
      - ["2000-01-03 03:15", "2000-01-03 04:53"]
      - ["2000-01-04 16:30", "2000-01-04 18:08"]
      - ["2000-01-06 05:45", "2000-01-06 07:23"]
      - ["2000-01-07 19:00", "2000-01-07 20:38"]
      - ["2000-01-09 08:15", "2000-01-09 09:53"]
      - ["2000-01-10 21:30", "2000-01-10 23:08"]
      - ["2000-01-12 10:45", "2000-01-12 12:23"]
    units: °C
    glitches: keep
    segment: 11
    detrend: linear
    normalize: true
    variance: 0.999
    point_variance: 0
    density: conditional
    basis: legendre
    bins: 12
    order: 19
    replicates: 39  # the chapter has no intervals
    draws: 50000

  das_approach_2:  # each point's histogram, under a normal copula
    <<: *das_approach_1
    density: marginals
    order: 14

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

  # Sirlanci 2018, section 7.2: a population from the mean of 100 simulated outputs.
  # Their reports may fail two checks that are meant for episodes: the pulse starts with the
  # record, and no single sensor follows the exponential mean.
  alcohol_uniform: &alcohol_mean
    kind: deconvolution
    method: pooled
    model: one-parameter
    simulate: {mean_of: {q1: {uniform: [2, 4]}}}
    family: uniform
    resolutions: [[4, 4], [8, 8], [16, 16], [32, 32], [64, 64]]
    step: 0.1
    training_baseline: 0
    folds: 0
  alcohol_exponential:
    <<: *alcohol_mean
    simulate: {mean_of: {q1: {exponential: 3}}}
    family: exponential
    resolutions: [[4, 4], [8, 8], [16, 16], [32, 32], [64, 64], [64, 4], [4, 64]]
  alcohol_normal:
    <<: *alcohol_mean
    simulate: {mean_of: {q1: {normal: [4, 0.25]}}}
    family: normal
  alcohol_bivariate:
    <<: *alcohol_mean
    model: diffusion
    simulate:  # the covariance matrix is [[9, 3], [3, 5]]
      mean_of: {q1: {normal: [12, 3]}, q2: {normal: [10, 2.23607]}, correlation: 0.447214}
    family: bivariate-normal
    resolutions: [[4, 8], [8, 8], [16, 8]]

  # Section 7.3. The tables are stand-ins, simulated from the populations that the thesis fits.
  # For the real readings, replace each `training` and delete `simulated`. A table has the columns
  # episode (the thesis' numbers), time, brac and tac, both in g/dL, and, for data sets 1 and 2,
  # group: 1 where the breath peaks higher than the skin, and otherwise 2.
  alcohol_1: &alcohol_1  # data set 1, with the input u(t, q)
    <<: &alcohol_thesis
      {kind: deconvolution, simulated: true, method: pooled, depends_on_q: true, folds: 0}
    training: $EXAMPLES/alcohol_one_wearer.csv
    held_out: [1, 6, 9]
  alcohol_1_time_only: {<<: *alcohol_1, depends_on_q: false}
  alcohol_1_strata: {<<: *alcohol_1, strata: group}
  alcohol_2: &alcohol_2
    <<: *alcohol_thesis
    training: $EXAMPLES/alcohol_wristas.csv
    held_out: [13, 14, 21]
  alcohol_2_strata: {<<: *alcohol_2, strata: group}
  alcohol_3: &alcohol_3  # the eight subjects chosen from data set 3
    <<: *alcohol_thesis
    training: $EXAMPLES/alcohol_scram.csv
    held_out: [8, 10]
  alcohol_3_time_only: {<<: *alcohol_3, depends_on_q: false}
  alcohol_3_all:  # all 18, for each one's own parameters
    kind: deconvolution
    simulated: true
    training: [$EXAMPLES/alcohol_scram.csv, $EXAMPLES/alcohol_scram_others.csv]
    folds: 0
    draws: 200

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
