title: "Das (2008), chapter 2: maximum entropy and polynomial chaos"
about: >-
  The thesis simulates 1,500 realizations of a lognormal field, and so do we, with other random
  numbers. Most of its values therefore agree only within the spread between seeds, which is wide
  for norms of errors. Newton's method takes the place of Levenberg-Marquardt. The second data set
  of section 2.4.5 (100,000 realizations) is in no figure or table, and is not made.
exhibits:
  das_figure_2_1:
    shows: The random locations at which the field is measured.
    made_by: population.locations
    studies: &study [das_lognormal]
    incomparable: The locations are random, and the thesis gives neither them nor its seed.
  das_figure_2_2:
    shows: The population's mean and standard deviation at each location.
    made_by: population.statistics
    studies: *study
    incomparable: The means are random, and their range is the thesis' set-up.
  das_table_2_1:
    shows: The noisy measurements against the population, as 100 ‖difference‖ / ‖population's‖.
    made_by: population.measurements
    studies: *study
    published:
      - values: {mean (%): 0.0272}
        factor: 2.0
        basis: &seeds Among 80 other seeds, 95% of the pairs are that close.
      - {values: {standard deviation (%): 0.9554}, factor: 3.7, basis: *seeds}
      - values: {rank correlation (%): 0.6545}
        factor: 2.1
        basis: *seeds
        differs: >-
          Sampling noise, with the two data sets in opposite tails. Of 300 further data sets from our
          population, 9% are as far off as ours and 4% as close as the thesis'. One of 50,000
          realizations gives 0.63.
  das_table_2_2:
    shows: >-
      The measurements rebuilt from the kept modes, against the population or, for the covariance,
      against the measurements.
    made_by: population.reconstruction
    studies: *study
    published:
      - values: {modes: 3}
      - {values: {standard deviation (%): 1.0389}, factor: 3.7, basis: *seeds}
      - values: {rank correlation (%): 0.6345}
        factor: 2.1
        basis: *seeds
        differs: >-
          It is the measurements' own error, that of Table 2.1. Among the 80 seeds, 2 are as far off
          as ours and 7 as close as the thesis'.
      - {values: {covariance (%): 0.0386}, factor: 1.4, basis: *seeds}
  das_table_2_3:
    shows: >-
      The density exp(−λ · monomials − ξ) on the unit cube, fitted to all moments at once and to
      one after another.
    made_by: density.multipliers
    studies: *study
    published:
      - {values: {"at once: λ1": -74.9164, "sequential: λ1": -85.4308}, within: 57, basis: *seeds}
      - {values: {"at once: λ4": 107.1809, "sequential: λ4": 107.7935}, within: 73, basis: *seeds}
      - values: {"at once: λ22": -41.7542, "at once: ξ": 29.1208, "sequential: ξ": 41.0928}
        incomparable: Between seeds these vary by about their own size.
      - values: {"sequential: λ22": 0}
        incomparable: >-
          The thesis' two fits stop at different points of a problem with one minimum, this
          multiplier at exactly zero. Ours both reach the minimum.
      - values: {"at once: entropy": -1.9721, "sequential: entropy": -1.9725}
        within: 0.58
        basis: *seeds
      - values:
          "at once: moment difference (%)": 0.0054
          "sequential: moment difference (%)": 0.0057
          symmetric cross-entropy: 0.0158
        ours: at most
        basis: These are the solver's errors, and zero at the minimum.
  das_figure_2_3:
    shows: >-
      The norm of the moments of Metropolis-Hastings chains as they run from uniform starts, beside
      that of the measurements.
    made_by: chains.burn_in
    studies: *study
    published:
      - values:
          "first chains: mean acceptance (%)": 31.1659
          "all chains: mean acceptance (%)": 30.9217
        within: 8.9
        basis: &first >-
          Among 80 other seeds, with 2,170 chains each, 95% of the pairs are that close.
      - values:
          "first chains: std acceptance (%)": 4.0184
          "all chains: std acceptance (%)": 4.0106
        within: 0.46
        basis: *first
      - values:
          "first chains: largest acceptance (%)": 46.1794
          "all chains: largest acceptance (%)": 51.1628
        within: 11
        basis: *first
      - values:
          "first chains: smallest acceptance (%)": 15.9468
          "all chains: smallest acceptance (%)": 1.6611
        incomparable: Between seeds the smallest varies by about its own size.
      - {values: {"first chains: moment difference (%)": 0.9098}, factor: 3.8, basis: *first}
  das_figure_2_4:
    shows: The elements of the Fisher information matrix that the matched moments already fix.
    made_by: density.information
    studies: *study
    options: {imagined_realizations: 10000000000}
    published:
      - values: {known elements: 54}
      - {values: {all chains against quadrature (%): 1.0941}, factor: 3.3, basis: *first}
      - values: {95% bound on the first point's coefficients: 3.4887}
        factor: 2
        basis: Ours is an upper bound, and among ten coefficients at most about twice too large.
        is_open: true
        differs: >-
          The thesis gives this for an imagined 10¹⁰ realizations, and so do we. But with a standard
          deviation near 50, the mean's standard error is then 0.0005, as our value reflects. For
          the actual 1,500 realizations ours is 3.3. The text does not let us tell whether the
          thesis left out the scaling, or its finite differences of sampled coefficients were noisy.
  das_figure_2_5:
    shows: >-
      The last variable's marginal density, exact and as kernel estimates from the measurements, the
      chains and the chaos that the chains give.
    made_by: density.marginal
    studies: *study
    published:
      - values: {terms: 10}
      - {values: {"chaos: moment difference (%)": 1.0695}, factor: 3.2, basis: *seeds}
  das_table_2_4:
    shows: >-
      Fields from the chains, from the chaos that they give, and from our default chaos by
      quadrature, measured as in Table 2.2.
    made_by: population.schemes
    studies: *study
    published:
      - {values: {"chains: standard deviation (%)": 1.9632}, factor: 4.7, basis: *seeds}
      - {values: {"chains: rank correlation (%)": 0.8309}, factor: 2.7, basis: *seeds}
      - {values: {"chains: covariance (%)": 2.1962}, factor: 5.9, basis: *seeds}
      - {values: {"chaos: standard deviation (%)": 1.4831}, factor: 5.3, basis: *seeds}
      - values: {"chaos: rank correlation (%)": 0.8319}
        factor: 2.9
        basis: *seeds
        differs: >-
          Noise from estimating the coefficients with 2,170 chains: the same density projected by
          quadrature gives 0.98. Among the 80 seeds, 2 are as far off as ours and 5 as close as the
          thesis'.
      - {values: {"chaos: covariance (%)": 2.3407}, factor: 6.4, basis: *seeds}
      - {values: {"chaos: constant term (%)": 0.6393}, factor: 6.3, basis: *seeds}
