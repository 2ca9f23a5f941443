seed: 1
papers: true
results_dir: results/paper
studies:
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
