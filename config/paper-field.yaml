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
