title: "Das (2008), chapter 3: a random field from measurements"
about: >-
  The SWARM95 temperatures are not available. Three simulated thermistor chains of the same size and
  depths stand in; a sensor's name ends in its depth in metres. Approach 1 is `density: conditional`
  and approach 2 `density: marginals`, with the thesis' bins, basis and orders. Unlike the thesis, we
  project each pair in one step to a total degree, and rescale each chaos to the data's variance.
  Errors are 100 ‖difference‖² / ‖data's‖².
exhibits:
  das_figure_3_1: &illustration
    shows: The data of the first two modes, scaled to [−1, 1], on which Figures 3.2 to 3.7 show approach 1.
    made_by: illustration.points
    studies: &first [das_approach_1]
    data: &data SWARM95
    incomparable: The thesis illustrates the method on data that it does not name, and gives no values.
  das_figure_3_2:
    <<: *illustration
    shows: Their histogram.
    made_by: illustration.histogram
  das_figure_3_3:
    <<: *illustration
    shows: The joint density that interpolates the histogram.
    made_by: illustration.density
  das_figure_3_4:
    <<: *illustration
    shows: Three slices of the joint density, each scaled to unit area.
    made_by: illustration.conditionals
    options: {function: density}
  das_figure_3_5:
    <<: *illustration
    shows: The slices' distribution functions.
    made_by: illustration.conditionals
    options: {function: distribution}
  das_figure_3_6:
    <<: *illustration
    shows: The Legendre coefficients of each slice's quantile function, from the fitted chaos.
    made_by: illustration.coefficients_by_degree
  das_figure_3_7:
    <<: *illustration
    shows: Some of those coefficients as the slice moves.
    made_by: illustration.coefficients_by_slice
  das_figure_3_8:
    shows: Three sensors of the first chain, with bursts of solitary waves and a calm zone that is used.
    made_by: histories.record
    studies: *first
    options: {places: [0, 0.4, 0.8], rows: 1500}
    data: *data
    published:
      - values: {realizations: 216, points: 121}
  das_figure_3_9: &readings
    shows: The first calm zone, cut into segments.
    made_by: histories.segments
    studies: *first
    options: {places: [0, 0.4, 0.8]}
    data: *data
    incomparable: A plot of the data, without values.
  das_figure_3_10:
    <<: *readings
    shows: Two sensors in the zone's first two segments, with their linear trends.
    options: {places: [0, 0.4], most: 2}
  das_figure_3_11:
    <<: *readings
    shows: The top sensor's normalized fluctuation in each chain's first segment.
    made_by: histories.records
    options: {places: [0]}
  das_figure_3_12:
    <<: *readings
    shows: The top and bottom sensors over the first calm zone, less their trends.
    made_by: histories.fluctuations
    options: {places: [0, 1], scale: readings}
  das_figure_3_13:
    <<: *readings
    shows: The same, divided by the trends.
    made_by: histories.fluctuations
    options: {places: [0, 1], scale: trend}
  das_table_3_1:
    shows: The realizations rebuilt from the kept modes, against the realizations.
    made_by: errors.reconstruction
    studies: *first
    data: *data
    published:
      - values: {mean (%): 0, covariance (%): 0}
        within: 0.00005
        basis: The table has four decimals, and modes with 99.9% of the variance keep both.
        in_kind: true
      - values: {rank correlation (%): "0.1220", modes: 78}
  das_figure_3_14:
    shows: "Approach 1: the pair of modes whose density the samples miss most."
    made_by: densities.pair_surfaces
    studies: *first
    data: *data
    published:
      - values: {largest density error (%): 2.4136, smallest density error (%): 0.1217}
        factor: 1.2
        basis: &draws The largest ratio among ten sets of draws from the stand-in's model.
  das_figure_3_15:
    shows: The same two densities as contours.
    made_by: densities.pair_contours
    studies: *first
    data: *data
    incomparable: Its values are those of Figure 3.14.
  das_table_3_2:
    shows: "Approach 1: samples of the modes' variables, scaled to [−1, 1], against the data's."
    made_by: errors.variables
    studies: *first
    data: *data
    published:
      - {values: {mean (%): 0.1103}, factor: 1.6, basis: *draws}
      - values: {covariance (%): 0.1581}
        factor: 1.3
        basis: >-
          Sampling noise alone gives about 100 (modes + 1) / draws, and the detrended segments have
          room for 99 modes, 1.3 times the thesis' 78.
        in_kind: true
      - {values: {rank correlation (%): 6.5934}, factor: 1.01, basis: *draws}
  das_table_3_3:
    shows: "Approach 1: samples of the field against the realizations."
    made_by: errors.field
    studies: *first
    data: *data
    published:
      - {values: {mean (%): 2.8525}, factor: 8.1, basis: *draws}
      - {values: {covariance (%): 0.0124}, factor: 2.4, basis: *draws}
      - {values: {rank correlation (%): "6.3700"}, factor: 1.03, basis: *draws}
  das_figure_3_16:
    shows: "Approach 2: the point whose density the samples miss most, scaled to [−1, 1]."
    made_by: densities.marginal
    studies: &second [das_approach_2]
    data: *data
    published:
      - {values: {largest density error (%): 2.1833}, factor: 1.2, basis: *draws}
      - {values: {smallest density error (%): 0.0729}, factor: 1.4, basis: *draws}
  das_table_3_4:
    shows: "Approach 2: samples of the points, scaled to [−1, 1], against the data's."
    made_by: errors.variables
    studies: *second
    data: *data
    published:
      - {values: {mean (%): 0.0339}, factor: 3.2, basis: *draws}
      - {values: {covariance (%): 5.4139}, factor: 1.05, basis: *draws}
      - {values: {rank correlation (%): "0.0040"}, factor: 1.5, basis: *draws}
      - values: {copula's repair (%): 0.0006}
      - {values: {"copula repaired (1: yes)": 1}, in_kind: true}
  das_table_3_5:
    shows: "Approach 2: samples of the field against the realizations."
    made_by: errors.field_against
    studies: [das_approach_2, das_approach_1]
    data: *data
    published:
      - {values: {mean (%): 2.5569}, factor: 3.3, basis: *draws}
      - {values: {covariance (%): 1.3123}, factor: 1.07, basis: *draws}
      - {values: {rank correlation (%): "0.0040"}, factor: 1.5, basis: *draws}
      - values:
          "approach 1 has the better covariance (1: yes)": 1
          "approach 2 has the better rank correlation (1: yes)": 1
        in_kind: true
