title: "Sirlanci (2018), chapter 7: deconvolution of alcohol readings"
about: >-
  A population of skin parameters is fitted to mean outputs, and breath alcohol (BrAC) is
  estimated from skin readings (TAC), by `method: pooled`. Section 7.2 simulates its data, and so
  do we, with other random draws and an input that is linear between samples, where the thesis
  holds it constant. That moved the uniform's ends and the normal's σ by about 0.02 at most. The
  three data sets of section 7.3 are not available. Their stand-ins have the thesis' episodes,
  splits and strata, and are simulated from the populations that it fits, so no value from them
  counts as agreement. The thesis states no resolution for them; ours is n = 16 and m₁ = m₂ = 8,
  with four curves along q₁ in u(t, q). A star marks an episode that is held out of the training.
  The text that we read has lost its minus signs, so a published covariance may be negative.
exhibits:
  sirlanci_figure_7_1:
    shows: The one-parameter model.
    incomparable: A schematic.
  sirlanci_figure_7_2:
    shows: >-
      Top: the output of each finest population of Table 7.1, with its band and the data. Bottom:
      the fitted densities as the resolution grows and, in the middle, the exponential fit's error
      with coarse and fine splines (n) and cells (m), which shows that the cells decide it.
    made_by: convergence.one_parameter
    studies: [alcohol_uniform, alcohol_exponential, alcohol_normal]
    incomparable: Its numbers are those of Table 7.1.
  sirlanci_figure_7_3:
    shows: The finest population of Table 7.2, and its output with its band and the data.
    made_by: convergence.two_parameters
    studies: [alcohol_bivariate]
    incomparable: >-
      Its numbers are those of Table 7.2. The band is wider than the thesis' Σ gives, since ours
      has a larger variance of q₂.
  sirlanci_figure_7_4:
    shows: The WrisTAS 7 sensor.
    incomparable: A photograph.
  sirlanci_figure_7_5:
    shows: >-
      Data set 1: one wearer's skin and breath readings in each numbered episode.
    made_by: estimates.record
    studies: [alcohol_1]
    data: the breath and skin readings
    incomparable: The thesis gives no numbers for it.
  sirlanci_figure_7_6:
    shows: >-
      Data set 1: the density of the population, in total and in the groups whose breath (1) or
      skin (2) peaks higher.
    made_by: populations.densities
    studies: [alcohol_1, alcohol_1_strata]
    data: the breath and skin readings
    published:
      - values:
          "total: a₁": "0"
          "total: b₁": "2.4063"
          "total: a₂": "0"
          "total: b₂": "2.6376"
          "total: μ₁": "0.5738"
          "total: μ₂": "1.2387"
          "total: Σ₁₁": "0.0665"
          "total: Σ₁₂": "0.0019"
          "total: Σ₂₂": "0.1943"
          "group 1: a₁": "0"
          "group 1: b₁": "1.2529"
          "group 1: a₂": "0"
          "group 1: b₂": "2.2773"
          "group 1: μ₁": "0.3944"
          "group 1: μ₂": "1.0860"
          "group 1: Σ₁₁": "0.0179"
          "group 1: Σ₁₂": "0.0066"
          "group 1: Σ₂₂": "0.1727"
          "group 2: a₁": "0"
          "group 2: b₁": "3.4097"
          "group 2: a₂": "0"
          "group 2: b₂": "3.2392"
          "group 2: μ₁": "2.0657"
          "group 2: μ₂": "1.5094"
          "group 2: Σ₁₁": "0.4797"
          "group 2: Σ₁₂": "0.0091"
          "group 2: Σ₂₂": "0.2883"
  sirlanci_figure_7_7:
    shows: >-
      Data set 1: the training episodes, estimated as u(t) with the total population.
    made_by: estimates.training
    studies: [alcohol_1_time_only]
    data: the breath and skin readings
    published:
      - values:
          "total: r₁": "1.5051"
          "total: r₂": "0.5658"
  sirlanci_figure_7_8:
    shows: >-
      Data set 1: the training episodes, estimated as u(t, q) with the total population.
    made_by: estimates.training
    studies: [alcohol_1]
    data: the breath and skin readings
    published:
      - values:
          "total: r₁": "0.8238"
          "total: r₂": "0.4203"
  sirlanci_figure_7_9:
    shows: >-
      Data set 1: the training episodes, estimated as u(t, q) with their own group's population.
    made_by: estimates.training
    studies: [alcohol_1_strata]
    data: the breath and skin readings
    published:
      - values:
          "group 1: r₁": "0.8469"
          "group 1: r₂": "0.2342"
          "group 2: r₁": "0.0083"
          "group 2: r₂": "0.7266"
  sirlanci_figure_7_10:
    shows: >-
      Data set 1: the held-out episodes, by the three schemes of Figures 7.7 to 7.9.
    made_by: estimates.held_out
    studies: [alcohol_1_time_only, alcohol_1, alcohol_1_strata]
    data: the breath and skin readings
    incomparable: The thesis gives their numbers in Tables 7.3 to 7.7.
  sirlanci_figure_7_11:
    shows: >-
      Data set 1: the kernel in time and over the population's cells, and one episode's estimate
      at its peak, over the cells and as a density.
    made_by: populations.surfaces
    studies: [alcohol_1]
    options: {episode: "7"}
    data: the breath and skin readings
    incomparable: The thesis gives no numbers for it.
  sirlanci_figure_7_12:
    shows: >-
      Data set 2: the density of the population, in total and in the groups whose breath (1) or
      skin (2) peaks higher, and draws from each.
    made_by: populations.densities_and_samples
    studies: [alcohol_2, alcohol_2_strata]
    data: the breath and skin readings
    published:
      - values:
          "total: a₁": "0"
          "total: b₁": "2.6619"
          "total: a₂": "0"
          "total: b₂": "2.5524"
          "total: μ₁": "0.8515"
          "total: μ₂": "1.3286"
          "total: Σ₁₁": "0.0807"
          "total: Σ₁₂": "0.0019"
          "total: Σ₂₂": "0.1805"
          "group 1: a₁": "0"
          "group 1: b₁": "2.2877"
          "group 1: a₂": "0"
          "group 1: b₂": "2.1410"
          "group 1: μ₁": "0.6397"
          "group 1: μ₂": "1.0424"
          "group 1: Σ₁₁": "0.0596"
          "group 1: Σ₁₂": "0.0013"
          "group 1: Σ₂₂": "0.1287"
          "group 2: a₁": "0"
          "group 2: b₁": "3.7651"
          "group 2: a₂": "0"
          "group 2: b₂": "3.7855"
          "group 2: μ₁": "1.4571"
          "group 2: μ₂": "1.9290"
          "group 2: Σ₁₁": "0.1636"
          "group 2: Σ₁₂": "0.0044"
          "group 2: Σ₂₂": "0.4017"
  sirlanci_figure_7_13:
    shows: >-
      Data set 2: the training episodes, estimated as u(t, q) with the total population.
    made_by: estimates.training
    studies: [alcohol_2]
    data: the breath and skin readings
    incomparable: The thesis gives their numbers in Tables 7.8 to 7.12.
  sirlanci_figure_7_14:
    shows: >-
      Data set 2: the training episodes, estimated as u(t, q) with their own group's population.
    made_by: estimates.training
    studies: [alcohol_2_strata]
    data: the breath and skin readings
    incomparable: The thesis gives their numbers in Tables 7.8 to 7.12.
  sirlanci_figure_7_15:
    shows: >-
      Data set 2: the held-out episodes, with the total population and with their own group's.
    made_by: estimates.held_out
    studies: [alcohol_2, alcohol_2_strata]
    data: the breath and skin readings
    incomparable: The thesis gives their numbers in Tables 7.8 to 7.12.
  sirlanci_figure_7_16:
    shows: The SCRAM sensor.
    incomparable: A photograph.
  sirlanci_figure_7_17:
    shows: >-
      Data set 3: the density of the population.
    made_by: populations.densities
    studies: [alcohol_3]
    data: the breath and skin readings
    published:
      - values:
          "total: a₁": "0"
          "total: b₁": "1.1080"
          "total: a₂": "0"
          "total: b₂": "0.7826"
          "total: μ₁": "0.3462"
          "total: μ₂": "0.5618"
          "total: Σ₁₁": "0.0140"
          "total: Σ₁₂": "0.0067"
          "total: Σ₂₂": "0.0361"
  sirlanci_figure_7_18:
    shows: >-
      Data set 3: each subject's own parameters, fitted under a weak prior from the others', and
      the subjects that are chosen.
    made_by: populations.own_parameters
    studies: [alcohol_3_all, alcohol_3]
    data: the breath and skin readings
    incomparable: The thesis gives no numbers for it.
  sirlanci_figure_7_19:
    shows: >-
      Data set 3: the training episodes, estimated as u(t, q).
    made_by: estimates.training
    studies: [alcohol_3]
    options: {columns: 3}
    data: the breath and skin readings
    published:
      - values:
          "total: r₁": "0.0000"
          "total: r₂": "2.7480"
  sirlanci_figure_7_20:
    shows: >-
      Data set 3: the training episodes, estimated as u(t).
    made_by: estimates.training
    studies: [alcohol_3_time_only]
    options: {columns: 3}
    data: the breath and skin readings
    incomparable: The thesis gives no numbers for it.
  sirlanci_figure_7_21:
    shows: >-
      Data set 3: the held-out episodes, estimated as u(t) and as u(t, q).
    made_by: estimates.held_out
    studies: [alcohol_3_time_only, alcohol_3]
    data: the breath and skin readings
    incomparable: The thesis gives their numbers in Tables 7.13 to 7.17.
  sirlanci_figure_7_22:
    shows: >-
      Data set 3: the kernel in time and over the population's cells, and one episode's estimate
      at its peak, over the cells and as a density. The thesis does not say which episode it
      shows.
    made_by: populations.surfaces
    studies: [alcohol_3]
    options: {episode: "1"}
    data: the breath and skin readings
    incomparable: The thesis gives no numbers for it.
  sirlanci_table_7_1:
    shows: >-
      A population of q₁ fitted to the mean of 100 outputs, with n splines and m cells. The draws
      are uniform on [2, 4], exponential of rate θ = 1/3 (the fit is cut at R), or normal with μ =
      4 and σ = 0.25 (the fit is cut at a and b). Coarse cells lose the spread within them, and
      the fit widens the law to make up for it.
    made_by: convergence.table
    studies: [alcohol_uniform, alcohol_exponential, alcohol_normal]
    published:
      - values:
          "uniform a, n = 4": "1.76"
          "uniform a, n = 8": "1.91"
          "uniform a, n = 16": "1.94"
          "uniform a, n = 32": "1.95"
          "uniform a, n = 64": "1.96"
        within: 0.16
        basis: >-
          Two standard errors of the difference between two samples of 100 draws, from a spread of
          0.058 over 30 seeds.
        differs: >-
          Our 100 draws have a mean of 3.08 and a standard deviation of 0.52, as a uniform law on
          [2.18, 3.99] has, and the fit follows them. The median over 30 other seeds runs from
          1.80 at n = 4 to 2.00 at n = 64.
      - values:
          "uniform b, n = 4": "4.27"
          "uniform b, n = 8": "4.05"
          "uniform b, n = 16": "4.00"
          "uniform b, n = 32": "3.99"
          "uniform b, n = 64": "3.99"
        within: 0.23
        basis: >-
          Two standard errors of the difference between two samples of 100 draws, from a spread of
          0.08 over 30 seeds.
      - values:
          "exponential θ, n = 4": "2e-5"
          "exponential θ, n = 8": "4e-5"
        within: 0.04
        basis: >-
          Two standard errors of the difference between two samples of 100 draws, from a spread of
          0.014 over 50 seeds. Both fits run toward zero.
      - values:
          "exponential θ, n = 16": "0.20"
          "exponential θ, n = 32": "0.30"
          "exponential θ, n = 64": "0.30"
        within: 0.1
        basis: One standard deviation over 50 seeds; two would pass almost any rate.
        differs: >-
          The smallest few of the 100 draws dominate the mean output, which grows as 1/q, and the
          fit trades R for cells narrow enough to follow them. Over 50 other seeds, θ runs from 0
          to 0.32, 0.35 and 0.42 in these rows, which takes in the published values.
      - values:
          "exponential R, n = 4": "3.61"
          "exponential R, n = 8": "3.81"
          "exponential R, n = 16": "4.34"
          "exponential R, n = 32": "5.95"
          "exponential R, n = 64": "11.08"
        factor: 1.5
        basis: >-
          Two standard errors of the difference between two samples of 100 draws, from the spread
          over 50 seeds at n = 4 and 8. The finer rows vary more.
        differs: >-
          The smallest few of the 100 draws dominate the mean output, which grows as 1/q, and the
          fit trades R for cells narrow enough to follow them. Over 50 other seeds, R runs from
          3.1 to 9.9 at n = 16, from 3.2 to 22 at 32 and from 3.5 to 45 at 64, which takes in the
          published values.
      - values:
          "normal μ, n = 4": "4.05"
          "normal μ, n = 8": "4.01"
          "normal μ, n = 16": "4.01"
          "normal μ, n = 32": "4.00"
          "normal μ, n = 64": "4.00"
        within: 0.07
        basis: Two standard errors of the difference between two samples of 100 draws.
        only: ["normal μ, n = 4"]
        differs: >-
          Four splines and four cells leave the normal law undetermined. Our fit moves on to a
          nearly flat density on a wide box, with a misfit of 0.07%. Held to the thesis' box, it
          gives μ = 4.09 and σ = 0.66, near the published values, with a misfit of 0.19%.
      - values:
          "normal σ, n = 4": "0.62"
          "normal σ, n = 8": "0.40"
          "normal σ, n = 16": "0.37"
          "normal σ, n = 32": "0.35"
          "normal σ, n = 64": "0.35"
        within: 0.05
        basis: Two standard errors of the difference between two samples of 100 draws.
        differs: >-
          σ trades off against the box, which sets the cells' width and which the data hardly
          determine. Held to the thesis' boxes, our fit gives 0.66, 0.38, 0.30, 0.28 and 0.28, and
          our draws have 0.278. Why the thesis stays at 0.35 is not known; that value misfits our
          data by only 0.06%, so its optimizer may have stopped there.
      - values:
          "normal a, n = 4": "2.61"
          "normal a, n = 8": "2.29"
          "normal a, n = 16": "2.17"
          "normal a, n = 32": "2.15"
          "normal a, n = 64": "2.14"
          "normal b, n = 4": "5.44"
          "normal b, n = 8": "5.42"
          "normal b, n = 16": "5.42"
          "normal b, n = 32": "5.42"
          "normal b, n = 64": "5.42"
        differs: >-
          The draws come from no box, and the output hardly shows one: from n = 8 on, our boxes
          and the thesis' both misfit our data by under 0.04%. Our fit moves the ends to offset
          the cells' error. The thesis does not say where its fit starts.
  sirlanci_table_7_2:
    shows: >-
      A bivariate normal population, cut to a box, fitted to the mean of 100 outputs with n
      splines and m cells per parameter. The draws have μ = (12, 10) and Σ₁₁, Σ₁₂, Σ₂₂ = 9, 3, 5.
    made_by: convergence.table
    studies: [alcohol_bivariate]
    published:
      - values:
          "μ₁, n = 4": "11.72"
          "μ₁, n = 8": "11.68"
          "μ₁, n = 16": "11.67"
        within: 0.85
        basis: Two standard errors of the difference between two samples of 100 draws.
        only: ["μ₁, n = 4"]
        differs: >-
          Our fit widens and shifts the law of q₁ to offset the error of four splines. SciPy's
          SLSQP, started at the true values, keeps μ₁ = 12.0, and misfits by 0.03% in place of
          0.02%.
      - values:
          "μ₂, n = 4": "9.88"
          "μ₂, n = 8": "9.87"
          "μ₂, n = 16": "9.86"
        within: 0.63
        basis: Two standard errors of the difference between two samples of 100 draws.
      - values:
          "Σ₁₁, n = 4": "12.13"
          "Σ₁₁, n = 8": "10.15"
          "Σ₁₁, n = 16": "9.29"
          "Σ₂₂, n = 4": "7.35"
          "Σ₂₂, n = 8": "5.97"
          "Σ₂₂, n = 16": "5.21"
        percent: 40
        basis: Two standard errors of the difference between two samples of 100 draws.
        differs: >-
          The mean output is linear in q₂, so it determines μ₂ and, weakly, the q₂-weighted law of
          q₁, but not Σ. Fits to our data by SciPy's SLSQP that start at Σ = (9, 3, 5) or at
          (2.25, −1.5, 10) end there, with a misfit of at most 0.05%. Ours starts from the data,
          and moves Σ₁₁ and Σ₁₂ to offset the splines' error. The thesis does not state its start.
      - values:
          "Σ₁₂, n = 4": "5.76"
          "Σ₁₂, n = 8": "4.04"
          "Σ₁₂, n = 16": "3.03"
        within: 2.1
        basis: Two standard errors of the difference between two samples of 100 draws.
        differs: >-
          The mean output is linear in q₂, so it determines μ₂ and, weakly, the q₂-weighted law of
          q₁, but not Σ. Fits to our data by SciPy's SLSQP that start at Σ = (9, 3, 5) or at
          (2.25, −1.5, 10) end there, with a misfit of at most 0.05%. Ours starts from the data,
          and moves Σ₁₁ and Σ₁₂ to offset the splines' error. The thesis does not state its start.
      - values:
          "a₁, n = 4": "5.88"
          "a₁, n = 8": "5.67"
          "a₁, n = 16": "5.79"
          "b₁, n = 4": "18.15"
          "b₁, n = 8": "18.35"
          "b₁, n = 16": "18.17"
          "a₂, n = 4": "4.85"
          "a₂, n = 8": "5.17"
          "a₂, n = 16": "5.06"
          "b₂, n = 4": "14.63"
          "b₂, n = 8": "14.46"
          "b₂, n = 16": "14.66"
        differs: >-
          The draws come from no box, and the output hardly shows one. A fit to our data that
          starts two standard deviations from the true means, about where the thesis' box lies,
          stays there with a misfit of at most 0.05%. Ours starts from the data, with a wider box.
  sirlanci_table_7_3:
    shows: >-
      Data set 1: each episode's peak of BrAC, measured and from u(t, q) with its band, with the
      total population and with its own group's. The published values summarize the thesis' rows.
    made_by: statistics.table
    studies: [alcohol_1, alcohol_1_strata]
    options: {statistic: peak}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "8"
          "total: median error (%)": "30"
          "stratified: bands that hold it": "11"
          "stratified: median error (%)": "7"
  sirlanci_table_7_4:
    shows: >-
      Data set 1: each episode's time of the peak, measured and from u(t, q) with its band, with
      the total population and with its own group's. The published values summarize the thesis'
      rows.
    made_by: statistics.table
    studies: [alcohol_1, alcohol_1_strata]
    options: {statistic: peak_time}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "4"
          "total: median error (%)": "31"
          "stratified: bands that hold it": "2"
          "stratified: median error (%)": "32"
  sirlanci_table_7_5:
    shows: >-
      Data set 1: each episode's area under the BrAC curve, measured and from u(t, q) with its
      band, with the total population and with its own group's. The published values summarize the
      thesis' rows.
    made_by: statistics.table
    studies: [alcohol_1, alcohol_1_strata]
    options: {statistic: area}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "11"
          "total: median error (%)": "26"
          "stratified: bands that hold it": "11"
          "stratified: median error (%)": "11"
  sirlanci_table_7_6:
    shows: >-
      Data set 1: each episode's absorption rate, measured and from u(t, q) with its band, with
      the total population and with its own group's. The published values summarize the thesis'
      rows.
    made_by: statistics.table
    studies: [alcohol_1, alcohol_1_strata]
    options: {statistic: absorption_rate}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "6"
          "total: median error (%)": "48"
          "stratified: bands that hold it": "7"
          "stratified: median error (%)": "43"
  sirlanci_table_7_7:
    shows: >-
      Data set 1: each episode's elimination rate, measured and from u(t, q) with its band, with
      the total population and with its own group's. The published values summarize the thesis'
      rows.
    made_by: statistics.table
    studies: [alcohol_1, alcohol_1_strata]
    options: {statistic: elimination_rate}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "7"
          "total: median error (%)": "43"
          "stratified: bands that hold it": "7"
          "stratified: median error (%)": "54"
  sirlanci_table_7_8:
    shows: >-
      Data set 2: each episode's peak of BrAC, measured and from u(t, q) with its band, with the
      total population and with its own group's. The published values summarize the thesis' rows.
    made_by: statistics.table
    studies: [alcohol_2, alcohol_2_strata]
    options: {statistic: peak}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "4"
          "total: median error (%)": "45"
          "stratified: bands that hold it": "9"
          "stratified: median error (%)": "23"
  sirlanci_table_7_9:
    shows: >-
      Data set 2: each episode's time of the peak, measured and from u(t, q) with its band, with
      the total population and with its own group's. The published values summarize the thesis'
      rows.
    made_by: statistics.table
    studies: [alcohol_2, alcohol_2_strata]
    options: {statistic: peak_time}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "0"
          "total: median error (%)": "81"
          "stratified: bands that hold it": "1"
          "stratified: median error (%)": "90"
  sirlanci_table_7_10:
    shows: >-
      Data set 2: each episode's area under the BrAC curve, measured and from u(t, q) with its
      band, with the total population and with its own group's. The published values summarize the
      thesis' rows.
    made_by: statistics.table
    studies: [alcohol_2, alcohol_2_strata]
    options: {statistic: area}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "8"
          "total: median error (%)": "36"
          "stratified: bands that hold it": "11"
          "stratified: median error (%)": "14"
  sirlanci_table_7_11:
    shows: >-
      Data set 2: each episode's absorption rate, measured and from u(t, q) with its band, with
      the total population and with its own group's. The published values summarize the thesis'
      rows.
    made_by: statistics.table
    studies: [alcohol_2, alcohol_2_strata]
    options: {statistic: absorption_rate}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "2"
          "total: median error (%)": "81"
          "stratified: bands that hold it": "1"
          "stratified: median error (%)": "74"
  sirlanci_table_7_12:
    shows: >-
      Data set 2: each episode's elimination rate, measured and from u(t, q) with its band, with
      the total population and with its own group's. The published values summarize the thesis'
      rows.
    made_by: statistics.table
    studies: [alcohol_2, alcohol_2_strata]
    options: {statistic: elimination_rate}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "6"
          "total: median error (%)": "41"
          "stratified: bands that hold it": "9"
          "stratified: median error (%)": "43"
  sirlanci_table_7_13:
    shows: >-
      Data set 3: each episode's peak of BrAC, measured and from u(t, q) with its band. The
      published values summarize the thesis' rows.
    made_by: statistics.table
    studies: [alcohol_3]
    options: {statistic: peak}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "8"
          "total: median error (%)": "17"
  sirlanci_table_7_14:
    shows: >-
      Data set 3: each episode's time of the peak, measured and from u(t, q) with its band. The
      published values summarize the thesis' rows.
    made_by: statistics.table
    studies: [alcohol_3]
    options: {statistic: peak_time}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "4"
          "total: median error (%)": "25"
  sirlanci_table_7_15:
    shows: >-
      Data set 3: each episode's area under the BrAC curve, measured and from u(t, q) with its
      band. The published values summarize the thesis' rows.
    made_by: statistics.table
    studies: [alcohol_3]
    options: {statistic: area}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "6"
          "total: median error (%)": "17"
  sirlanci_table_7_16:
    shows: >-
      Data set 3: each episode's absorption rate, measured and from u(t, q) with its band. The
      published values summarize the thesis' rows.
    made_by: statistics.table
    studies: [alcohol_3]
    options: {statistic: absorption_rate}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "1"
          "total: median error (%)": "48"
  sirlanci_table_7_17:
    shows: >-
      Data set 3: each episode's elimination rate, measured and from u(t, q) with its band. The
      published values summarize the thesis' rows.
    made_by: statistics.table
    studies: [alcohol_3]
    options: {statistic: elimination_rate}
    data: the breath and skin readings
    published:
      - values:
          "total: bands that hold it": "7"
          "total: median error (%)": "37"
