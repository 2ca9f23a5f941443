title: "Chantrasmi and Iaccarino: the Padé-Legendre method"
about: >-
  All studies follow the paper's rule (`choice: paper`, `norms: exact`), which is not our default, and N counts the nodes.
  The available text lacks the paper's equations and pictures, so the method is rebuilt from its prose, and values are
  those that its text and tables state. Orders are written (M, K, L).
exhibits:
  chantrasmi_figure_1:
    shows: How the orders M, K and N bound each other.
    incomparable: A schematic.
  chantrasmi_figure_2:
    shows: >-
      Error at the nodes and smoothness indicator of every approximant of sign(x) on 30 nodes, up to L = 6; (b) enlarges
      the accurate ones, and names those of Figure 3.
    made_by: fronts.candidates
    studies: [pade_sign, pade_sign_2, pade_sign_even, pade_sign_odd]
    published:
      - values: {distinct members of the front: 2}
        basis: The paper has three members, of which two coincide.
  chantrasmi_figure_3:
    shows: >-
      Approximants of sign(x): the most accurate with (a) L = 2 and (b) L = 3, in place of the paper's S1 and S2, whose
      orders are not available, and (c, d) the two distinct members of the front.
    made_by: fronts.solutions
    studies: [pade_sign_even, pade_sign_odd, pade_sign_2, pade_sign]
    published:
      - values: {members shown that have a pole: 0}
        is_open: true
        differs: >-
          The paper's members have no visible undershoot. Our most accurate one has L = 5, and for odd data an odd L puts
          a pole at the jump, between two nodes, where e_L2 does not see it. The next member overshoots by 0.01.
          The paper's ratios are also less accurate at the nodes than ours (see Table 1), and its text does not say why.
  chantrasmi_figure_4:
    shows: The front for a square wave on 20 nodes, with its members numbered from the most accurate on.
    made_by: fronts.front
    studies: [pade_wave_20]
    published:
      - values: {members of the front: 5, L of the first member: 0}
        is_open: true
        differs: >-
          Two of our ratios, each with a pole, and the polynomial of degree 18 fit the nodes better than collocation.
          Five smooth members of low degree that miss the wave follow it. Which orders the paper searched is not stated.
      - values: {collocation's e_SI over the first pole-free ratio's: 10}
        ours: at least
        basis: &tenfold The text gives the second member a smoothness indicator over ten times lower than collocation's.
        is_open: true
        differs: >-
          On 20 nodes none of our candidates up to L = 10 has both measures under 0.3. On 21, which N = 20 means in the
          paper's section 1.2 but not in its Table 1, a pole-free ratio has an e_SI 16 times lower than collocation's.
          Whether the paper used 21 is not known.
  chantrasmi_figure_5:
    shows: Members of the front of Figure 4. The paper shows P1, P2 and P5; our P3 is nearly its P1, collocation.
    made_by: fronts.solutions
    studies: [pade_wave_20, pade_wave_20_2, pade_wave_20_3, pade_wave_20_5]
    incomparable: &curves The paper gives curves only, of a front that differs from ours.
  chantrasmi_figure_6:
    shows: The front for the square wave on 40 nodes.
    made_by: fronts.front
    studies: [pade_wave_40]
    published:
      - values: {members of the front: 6, L of the first member: 0}
        is_open: true
        differs: >-
          The paper's first member is collocation, so all its ratios have an e_L2 above 0.00259. Ten of our members fit the
          nodes better than collocation and take it off the front, and the best has a pole. Table 1 shows the same gap
          in accuracy, whose cause the available text does not give.
      - values: {e_SI of collocation: 1.54}
        differs: >-
          It depends on the fine grid, which the paper does not state. Ours has 2,000 points; 200 Gauss-Lobatto points,
          which also fit Table 1 best among those tried, give 1.545.
      - values: {e_L2 of collocation: 0.00259}
        differs: >-
          The paper's formula is not available. Ours is the weighted root mean square that its prose describes. The same
          residuals give 0.00258 as a weighted mean of absolute values, so the paper may have used that norm.
      - values: {collocation's e_SI over the first pole-free ratio's: 10}
        ours: at least
        basis: *tenfold
  chantrasmi_figure_7:
    shows: The members P1, P2, P4 and P6 of the front of Figure 6.
    made_by: fronts.solutions
    studies: [pade_wave_40, pade_wave_40_2, pade_wave_40_4, pade_wave_40_6]
    incomparable: *curves
  chantrasmi_figure_8:
    shows: The data's roughness on even numbers of nodes, for a jump and for the steep slope tanh(5x).
    made_by: roughness.curves
    studies: [pade_slopes]
    options: {outputs: [sign(x), tanh(x/0.2)]}
    published:
      - values: {"sign(x): steps in N that lower it": 0, "tanh(x/0.2): steps in N that raise it": 0}
  chantrasmi_table_1:
    shows: The roughness DR of tanh(x/δ) on N nodes, and the denominator's degree L of the most accurate approximant.
    made_by: roughness.table
    studies: [pade_slopes]
    options:
      outputs: {tanh(x/0.2): δ = 0.2, tanh(x/0.3): δ = 0.3, tanh(x/0.4): δ = 0.4}
    published:
      - percent: 1
        basis: &grid >-
          The paper's fine grid is not stated, and between 200 Gauss-Lobatto points and ours the values above 0.01 move by
          up to 0.7%.
        only: ["DR, δ = 0.3, N = 20", "DR, δ = 0.3, N = 24", "DR, δ = 0.4, N = 16"]
        differs: >-
          Here ripples and the miss at the two ends nearly cancel, so the fine grid decides. Over grids of 50 to 2,000 points,
          δ = 0.3 gives 0.00090 to 0.00109 at N = 20 and 0.000005 to 0.000161 at N = 24, and δ = 0.4 gives 0.00059 to
          0.00079 at N = 16.
        values:
          "DR, δ = 0.2, N = 4": 1.698e+0
          "DR, δ = 0.2, N = 6": 1.407e+0
          "DR, δ = 0.2, N = 8": 9.744e-1
          "DR, δ = 0.2, N = 10": 5.882e-1
          "DR, δ = 0.2, N = 12": 3.281e-1
          "DR, δ = 0.2, N = 14": 2.141e-1
          "DR, δ = 0.2, N = 16": 1.311e-1
          "DR, δ = 0.2, N = 18": 7.265e-2
          "DR, δ = 0.2, N = 20": 4.124e-2
          "DR, δ = 0.2, N = 22": 2.352e-2
          "DR, δ = 0.2, N = 24": 1.257e-2
          "DR, δ = 0.2, N = 26": 6.967e-3
          "DR, δ = 0.2, N = 28": 3.665e-3
          "DR, δ = 0.2, N = 30": 1.932e-3
          "DR, δ = 0.3, N = 4": 1.361e+0
          "DR, δ = 0.3, N = 6": 7.242e-1
          "DR, δ = 0.3, N = 8": 2.852e-1
          "DR, δ = 0.3, N = 10": 1.474e-1
          "DR, δ = 0.3, N = 12": 6.224e-2
          "DR, δ = 0.3, N = 14": 2.508e-2
          "DR, δ = 0.3, N = 16": 8.718e-3
          "DR, δ = 0.3, N = 18": 3.359e-3
          "DR, δ = 0.3, N = 20": 1.069e-3
          "DR, δ = 0.3, N = 22": 3.840e-4
          "DR, δ = 0.3, N = 24": 1.656e-4
          "DR, δ = 0.4, N = 4": 9.532e-1
          "DR, δ = 0.4, N = 6": 2.742e-1
          "DR, δ = 0.4, N = 8": 1.045e-1
          "DR, δ = 0.4, N = 10": 2.627e-2
          "DR, δ = 0.4, N = 12": 7.192e-3
          "DR, δ = 0.4, N = 14": 2.414e-3
          "DR, δ = 0.4, N = 16": 6.083e-4
          "DR, δ = 0.4, N = 18": 2.535e-4
      - percent: 1
        basis: *grid
        is_open: true
        only: ["DR, δ = 0.3, N = 28", "DR, δ = 0.3, N = 30", "DR, δ = 0.4, N = 26", "DR, δ = 0.4, N = 28", "DR, δ = 0.4, N = 30"]
        differs: >-
          The difference is at most 1.1 × 10⁻⁶, and is the same on every fine grid tried. That is the size of rounding
          in single precision, but the paper's arithmetic is not known.
        values:
          "DR, δ = 0.3, N = 26": 6.731e-5
          "DR, δ = 0.3, N = 28": 2.839e-5
          "DR, δ = 0.3, N = 30": 1.059e-5
          "DR, δ = 0.4, N = 20": 8.143e-5
          "DR, δ = 0.4, N = 22": 2.603e-5
          "DR, δ = 0.4, N = 24": 8.291e-6
          "DR, δ = 0.4, N = 26": 2.596e-6
          "DR, δ = 0.4, N = 28": 1.143e-6
          "DR, δ = 0.4, N = 30": 8.266e-7
      - differs: >-
          In five of these rows the paper's L ties with ours to eight digits of e_L2, and in the others it is within a
          factor of 2. Read strictly, the paper's bound on K gives 17 of these 23 values in place of 15, but rules out its
          own L = 1 at N = 4, so we take K > L. Its search is not stated further.
        values:
          "L, δ = 0.2, N = 4": 1
          "L, δ = 0.2, N = 6": 1
          "L, δ = 0.2, N = 8": 2
          "L, δ = 0.2, N = 10": 4
          "L, δ = 0.2, N = 12": 4
          "L, δ = 0.2, N = 14": 6
          "L, δ = 0.2, N = 16": 6
          "L, δ = 0.2, N = 18": 8
          "L, δ = 0.2, N = 20": 8
          "L, δ = 0.2, N = 22": 8
          "L, δ = 0.2, N = 24": 9
          "L, δ = 0.3, N = 4": 1
          "L, δ = 0.3, N = 6": 2
          "L, δ = 0.3, N = 8": 2
          "L, δ = 0.3, N = 10": 4
          "L, δ = 0.3, N = 12": 4
          "L, δ = 0.3, N = 14": 6
          "L, δ = 0.3, N = 16": 6
          "L, δ = 0.4, N = 4": 1
          "L, δ = 0.4, N = 6": 2
          "L, δ = 0.4, N = 8": 2
          "L, δ = 0.4, N = 10": 4
          "L, δ = 0.4, N = 12": 4
      - is_open: true
        differs: >-
          Our ratios reach an e_L2 of 10⁻⁸ or less here, and so stay ahead of collocation; near 10⁻¹⁵, rounding picks among
          them. In all 42 rows, the paper has L = 0 exactly where its DR is under 0.007. That suggests a threshold at which
          its search accepts collocation, which the available text does not state.
        values:
          "L, δ = 0.2, N = 26": 0
          "L, δ = 0.2, N = 28": 0
          "L, δ = 0.2, N = 30": 0
          "L, δ = 0.3, N = 18": 0
          "L, δ = 0.3, N = 20": 0
          "L, δ = 0.3, N = 22": 0
          "L, δ = 0.3, N = 24": 0
          "L, δ = 0.3, N = 26": 0
          "L, δ = 0.3, N = 28": 0
          "L, δ = 0.3, N = 30": 0
          "L, δ = 0.4, N = 14": 0
          "L, δ = 0.4, N = 16": 0
          "L, δ = 0.4, N = 18": 0
          "L, δ = 0.4, N = 20": 0
          "L, δ = 0.4, N = 22": 0
          "L, δ = 0.4, N = 24": 0
          "L, δ = 0.4, N = 26": 0
          "L, δ = 0.4, N = 28": 0
          "L, δ = 0.4, N = 30": 0
  chantrasmi_figure_9:
    shows: The posterior of z from one noisy reading of a step at z = 0, exactly and through two surrogates on 10 nodes.
    made_by: inversion.step
    studies: [pade_step_exact_inverse, pade_step_sc_inverse, pade_step_inverse]
    incomparable: The paper gives curves only, and not its noisy reading.
  chantrasmi_figure_10:
    shows: The solution u of a diffusion problem whose source jumps at z = 0, at the 31 × 31 nodes.
    made_by: inversion.exact_surface
    studies: [pade_heat_31, pade_heat_exact_inverse]
    data: &heat the diffusion problem
    incomparable: The problem's equations are not in the available text.
  chantrasmi_figure_11:
    shows: >-
      The collocation surrogate on N × N nodes, and the posterior of z through it. A peak counts if it stands out by 15% of
      the highest.
    made_by: inversion.surfaces
    studies:
      - pade_heat_exact_inverse
      - pade_heat_sc_11
      - pade_heat_sc_11_inverse
      - pade_heat_sc_21
      - pade_heat_sc_21_inverse
      - pade_heat_sc_31
      - pade_heat_sc_31_inverse
    options: {label: Collocation}
    data: *heat
    published:
      - values: {"peaks, N = 11": 3}
  chantrasmi_figure_12:
    shows: The same for Padé-Legendre. A pole is cut off a little beyond the range of the runs.
    made_by: inversion.surfaces
    studies:
      - pade_heat_exact_inverse
      - pade_heat_11
      - pade_heat_11_inverse
      - pade_heat_21
      - pade_heat_21_inverse
      - pade_heat_31
      - pade_heat_31_inverse
    options: {label: Padé-Legendre}
    data: *heat
    published:
      - values: {"peaks, N = 11": 1, "peaks, N = 21": 1, "peaks, N = 31": 1}
        in_kind: true
        only: ["peaks, N = 31"]
        differs: >-
          The paper's rule takes an approximant with a pole beside the jump. Near it the surrogate passes through the
          readings again, which adds a narrow peak. Our default choice has no pole and one peak.
  chantrasmi_table_2:
    shows: The posterior chance that z lies over 0.3 from the truth, through collocation (SC) and Padé-Legendre (PL).
    made_by: inversion.failures
    studies:
      - pade_heat_exact_inverse
      - pade_heat_11
      - pade_heat_sc_11_inverse
      - pade_heat_11_inverse
      - pade_heat_21
      - pade_heat_sc_21_inverse
      - pade_heat_21_inverse
      - pade_heat_31
      - pade_heat_sc_31_inverse
      - pade_heat_31_inverse
    options: {distance: 0.3}
    data: *heat
    published:
      - values:
          "SC, N = 11": 0.337
          "SC, N = 21": 0.210
          "SC, N = 31": 0.120
          "PL, N = 11": 0.218
          "PL, N = 21": 0.162
          "PL, N = 31": 0.099
      - values: {rows in which PL is below SC: 3}
        in_kind: true
