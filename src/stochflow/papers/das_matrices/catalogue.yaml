title: "Das (2008), chapter 5: a random stiffness between bounds"
about: >-
  A matrix holds 3% of stiff inclusions. One study goes from 100 simulated specimens to a
  Kummer-beta law and a cantilever. Another starts from the thesis' own law (5.52), the set-up of its
  sections 5.4.4 and 5.4.5. The chapter has no numbered tables, so ours gather the numbers in its
  text. It gives no numbers for its Wishart fit. Stiffness is in 10¹⁰ Pa, log-determinants are means
  with C in Pa, and errors are relative squared norms (5.51).
exhibits:
  das_figure_5_1:
    shows: An aluminium alloy at two scales.
    incomparable: Micrographs.
  das_table_wishart_sampler:
    shows: The mean of 100 Wishart matrices with α = 1.0653 and Λ = I/2, beside the exact mean.
    made_by: moments.wishart
    studies: [das_wishart]
    published:
      - values:
          "Error, against that of Algorithm 5.3.3 (%)": 0.0163
          "The same, against that of MATLAB's sampler (%)": 1.3054
        factor: 6
        basis: Two such errors are within that factor 19 times in 20, in 20,000 trials.
        only: ["Error, against that of Algorithm 5.3.3 (%)"]
        differs: >-
          Independent draws from this law have a mean error of 1.88%, whatever the algorithm. The
          least in 20,000 trials with SciPy's sampler is 0.044%. So the published one is a fluke or a
          slip, and does not show a better sampler.
  das_table_equation_5_46:
    shows: The Reuss bound at 1% of inclusions, and the Voigt bound at 5%.
    made_by: moments.bounds
    studies: [das_composite]
    published:
      - values:
          {lower c11: 8.27, lower c12: 2.73, lower c22: 8.27, lower c33: 2.77,
           upper c11: 11.52, upper c12: 3.13, upper c22: 11.52, upper c33: 4.19}
  das_figure_5_2:
    shows: Two of the specimens, of unit area, with the inclusions in black.
    made_by: pictures.specimens
    studies: [das_composite]
    incomparable: Random pictures, on a mesh that the thesis does not state.
  das_table_equation_5_50:
    shows: >-
      The moments of the 100 specimens. The last two rows are what the thesis' one tensile load
      determines; we compute its values from the inverse of its mean.
    made_by: moments.specimens
    studies: [das_composite]
    published:
      - values: {c11: 8.5833, c22: 9.1587}
        within: 0.007
        basis: &three_errors Three standard errors of a difference between two sets of specimens.
        differs: &one_load >-
          The thesis has one load, so three equations for six entries, and its solver picks the
          rest. That makes its c22 7% above c11 in an isotropic material. We solve all three loads.
          Completing one load at the centre of the bounds moves a specimen's c22 to 9.6 and c33 to 3.3, so the
          choice is enough for the difference.
      - values: {c12: 2.9949, c13: 0.0033, c23: 0.0007, c33: 3.0915}
        within: 0.002
        basis: *three_errors
        differs: *one_load
      - values: {ln det(C − lower): 66.3893, ln det U: -5.3846}
        within: 0.07
        basis: *three_errors
        differs: &follows These follow from the entries above.
      - values: {ln det(upper − C): 71.1065, ln det(I − U): -0.6674}
        within: 0.006
        basis: *three_errors
        differs: *follows
      - values: {Young's modulus along x: 7.604}
        within: 0.006
        basis: *three_errors
        differs: >-
          The thesis does not state its mesh, and the value depends on it. With 10, 20 and 32 pixels
          along a side, the means of six specimens are 7.59, 7.62 and 7.63.
      - values: {Poisson's ratio: "0.3270"}
        incomparable: The thesis does not state its mesh. Ours runs from 0.323 to 0.327 as it is refined.
  das_table_equation_5_52:
    shows: >-
      The Kummer-beta law fitted to our specimens, and how far its 100,000 draws miss their moments.
      This family cannot also meet each entry's spread, so the study's report fails those checks.
    made_by: moments.fit
    studies: [das_composite]
    published:
      - values:
          {a: 7.5926, b: 36.3529, Λ11: 14.2379, Λ12: -17.5549, Λ13: 1.2482, Λ22: -13.3125,
           Λ23: -3.8675, Λ33: -6.9579}
        differs: >-
          The moments differ, as above, and the thesis' fit does not meet its own. For C − lower,
          ln det of the mean less the mean of ln det measures the variance. It is 0.002 in (5.50) and
          0.006 in our specimens, but 0.34 in draws from (5.52). These thus scatter about 13 times as
          widely as their specimens. With so little scatter, b and Λ also trade off: without `refine`,
          our b is 13,000.
      - values:
          Error of the mean, in U (%): 4.6993
          Error of the mean, in C (%): 0.0286
          Objective (5.35): 0.0074
        ours: at most
        basis: >-
          Each is the misfit to its own specimens. The thesis' least objective, 0.0071, has an error
          of 4.7492% in U.
  das_table_sample_means:
    shows: >-
      The moments of the law (5.52), from 100,000 chains of the slice sampler and from 100,000 draws
      by rejection. Each chain has 40 sweeps over the six entries, for the thesis' 500 steps. The
      draws by rejection stand for its analytic values, here “Law”.
    made_by: moments.samples
    studies: [das_composite_given_law]
    options:  # (5.50), which the thesis measures these errors from
      target: [[8.5833, 2.9949, 0.0033], [2.9949, 9.1587, 0.0007], [0.0033, 0.0007, 3.0915]]
    published:
      - values:
          "Slice: ln det U": -5.4102
          "Slice: ln det(C − lower)": 66.3637
        within: 0.008
        basis: &two_samples Three standard errors of a difference between two such samples.
      - values:
          "Slice: ln det(I − U)": -0.6787
          "Slice: ln det(upper − C)": 71.0952
        within: 0.002
        basis: *two_samples
      - values: {"Slice: mean against (5.50), in U (%)": 3.8824}
        within: 0.07
        basis: *two_samples
      - values: {"Slice: mean against (5.50), in C (%)": 0.0249}
        within: 0.0005
        basis: *two_samples
      - values:
          "Law: ln det U": -5.4119
          "Law: ln det(C − lower)": "66.3620"
        within: 0.006
        basis: &one_sample Three standard errors of our sample.
      - values:
          "Law: ln det(I − U)": -0.6782
          "Law: ln det(upper − C)": 71.0957
        within: 0.0014
        basis: *one_sample
      - values: {"Law: mean against (5.50), in U (%)": 4.6993}
        within: 0.05
        basis: *one_sample
        differs: &analytic_mean >-
          The thesis' analytic mean, from finite differences of ₁F₁, is not that of its law. Its own
          100,000 samples miss it by 3.5% in U, where noise gives about 0.0001%. Our two samplers
          agree with each other and with those samples. Where its calculation goes wrong is not known.
      - values: {"Law: mean against (5.50), in C (%)": 0.0286}
        within: 0.0003
        basis: *one_sample
        differs: *analytic_mean
      - values:
          Slice mean against the law's, in U (%): 3.4869
          Slice mean against the law's, in C (%): 0.0248
        factor: 6
        basis: Errors of pure noise are within that factor of each other about 19 times in 20.
        differs: *analytic_mean
  das_figure_5_3:
    shows: The cantilever, with our mesh and the parabolic load at its end.
    made_by: pictures.cantilever
    studies: [das_composite_given_law]
    incomparable: It shows the set-up.
  das_figure_5_4:
    shows: >-
      The densities of the stiffness' trace and of the cantilever's strain energy in 45,000 draws.
      The top row is the thesis' figure. The law that meets our specimens' moments is far narrower.
    made_by: pictures.energy
    studies: &both [das_composite_given_law, das_composite]
    options: &laws {laws: [Law (5.52), Our fit]}
    published:
      - values: {"Trace (10¹¹ Pa), first tick": 2, "Energy (10⁻¹¹ J/m³), first tick": 2.6}
        ours: at least
        basis: &ticks The thesis prints only its axes. Our mean under (5.52) should lie on them.
      - values: {"Trace (10¹¹ Pa), last tick": 2.2, "Energy (10⁻¹¹ J/m³), last tick": 2.8}
        ours: at most
        basis: *ticks
  das_figure_5_5:
    shows: >-
      The mean deflection of the cantilever's centre line, and its density at three places, under
      the thesis' law and under ours.
    made_by: pictures.deflection
    studies: *both
    options: *laws
    published:
      - values:
          Near the root (nm), first tick: -0.04
          At the middle (nm), first tick: -1.2
          At the tip (nm), first tick: -3.6
        ours: at least
        basis: *ticks
      - values:
          Near the root (nm), last tick: -0.01
          At the middle (nm), last tick: -0.8
          At the tip (nm), last tick: -3.2
        ours: at most
        basis: *ticks
