title: The enhanced GLUE article
about: >-
  The available text lacks the article's equations, readings, pictures and tables, so all its examples run on simulated
  stand-ins. Enhanced GLUE is `method: marginal`, with a Latin hypercube of 10,000 and 5,000 samples. MCMC is
  `method: metropolis`. Every sampler runs until it has converged, and not for a fixed number of steps.
exhibits:
  glue_table_1:
    shows: >-
      The tested lives of three springs in cycles, and the predicted lives by which 1% and 10% have failed. Those are
      quantiles of 4,000 simulated lives, so they carry a sampling error.
    made_by: summaries.lives
    studies: &spring [glue_spring_mcmc, glue_spring]
    options: {failed: [1, 10]}
    data: &lives the springs' life tests
    incomparable: &no_table The table's numbers are not in the available text.
  glue_table_2:
    shows: Percentiles of the springs' fatigue coefficient and ultimate strength in MPa, and of the scatter in log life.
    made_by: summaries.percentiles
    studies: *spring
    data: *lives
    incomparable: *no_table
  glue_figure_spring_posterior:
    shows: The springs' marginal posteriors by both samplers, which the article compares in words.
    made_by: posteriors.marginals
    studies: *spring
    data: *lives
    incomparable: The article says only that they are alike.
  glue_figure_1:
    shows: The posterior of the crack's Paris law, bias and noise from ten readings, by MCMC. Orange marks the truth.
    made_by: posteriors.corner
    studies: [glue_crack_mcmc]
    data: &crack the crack readings
    incomparable: >-
      The article shows a random walk with uniform steps, tuned by hand, that fails to converge. Ours adapts its steps to
      the ridge, and converges.
  glue_figure_2:
    shows: The same posterior by enhanced GLUE.
    made_by: posteriors.corner
    studies: [glue_crack]
    data: *crack
    incomparable: >-
      The article gives no numbers. It says that the sampler always converges. Ours does on ten readings. On all 24 of the
      stand-in the ridge is thinner, and it does not converge within the default `max_runs`.
  glue_figure_3:
    shows: >-
      The crack's growth with its bias, predicted by enhanced GLUE from the first ten readings. The bands leave out
      samples whose crack has already run away.
    made_by: posteriors.bands
    studies: [glue_crack]
    data: *crack
    incomparable: &curves The article gives curves only.
  glue_figure_4:
    shows: The solder joint's specimen and its temperature cycle.
    incomparable: It shows the experiment's set-up.
  glue_figure_5:
    shows: The solder joint's displacement through a cycle, before and after calibration by enhanced GLUE.
    made_by: posteriors.response
    studies: &solder [glue_solder, glue_solder_prior]
    options: {output: 0}
    data: &joint the solder joint's tests and response surface
    incomparable: *curves
  glue_figure_6:
    shows: The same for its stress.
    made_by: posteriors.response
    studies: *solder
    options: {output: 1}
    data: *joint
    incomparable: *curves
  glue_table_3:
    shows: >-
      The mean squared error of prediction on 1,000 fresh cases at the mean of 2,000 posterior samples, averaged over 100
      data sets. The noise's variance, 0.16, is the article's. Chains start from many points and run until they
      agree, so there are no rows by starting value or number of iterations. The narrow prior excludes the truth, and is sampled by our default method.
    made_by: summaries.prediction_errors
    studies: [glue_msep_6, glue_msep_50, glue_msep_narrow_6, glue_msep_narrow_50]
    options: {priors: [wide, wide, narrow, narrow]}
    data: the article's model and data sets
    published:
      - values:
          wide prior's mean: 17.17
          wide prior, many readings: 0.21
          narrow prior, few readings: 5.67
          narrow prior, many readings: 1.86
