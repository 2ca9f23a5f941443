title: "Argyris et al.: design for predictions"
about: >-
  Only the formulation of this chapter is available, without its linear example. So nothing published can be compared.
  A linear model of our own, a cantilever under three uncertain loads, checks both approaches against a closed form.
exhibits:
  argyris_figure_26_1:
    shows: How information passes from the readings to the parameters and on to a prediction.
    incomparable: A schematic.
  argyris_figure_linear_example:
    shows: >-
      The utility of every pair of gauges, best first, for the three loads (left) and for the tip's deflection (right).
      The model has no units.
    made_by: linear.utilities
    studies: &all [argyris_parameters_local, argyris_parameters_global, argyris_prediction_local, argyris_prediction_global]
    incomparable: &lost The chapter's example and its results are not available; the model is our own.
  argyris_table_linear_example:
    shows: The best pair by each approach, and the largest error of a utility against the closed form.
    made_by: linear.agreement
    studies: *all
    incomparable: *lost
