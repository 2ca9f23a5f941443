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
