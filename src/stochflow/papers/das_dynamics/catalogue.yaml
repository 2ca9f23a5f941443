title: "Das (2008), chapter 4: coupled parametric and nonparametric parts"
about: >-
  Three beams with random properties are joined by six rods. In case 1 the rods have random mass and
  stiffness matrices, and in case 2 random FRFs. Each case has 575 draws. Our copy of the thesis
  does not show which load acts where, nor the load on a rod, so the size of the response cannot be
  compared. We apply a unit force or moment at each of its four places on the beams.
exhibits:
  das_figure_4_1:
    shows: The frame in outline, with its joints, our loads, and the output W31. Each of our resonances is the natural frequency nearest to the thesis'.
    made_by: frame.outline
    studies: [das_frame_case_1]
    published:
      - values: {Resonance 1 (Hz): 42, Resonance 2 (Hz): 113, Resonance 3 (Hz): 208}
        only: [Resonance 3 (Hz)]
        differs: >-
          The thesis names lines of its 1 Hz grid that are near resonances. With its ten modes a
          beam, the third is at 208.99 Hz. A one-piece model with every mode gives 208.09 Hz. Whether
          its own model peaks at 208 or 209 Hz, it does not say.
  das_figure_4_2:
    shows: The dispersion (4.13) of each rod's FRFs in case 1, which hardly changes with frequency.
    made_by: frame.dispersions
    studies: [das_frame_case_1]
    published:
      - values:
          Dispersion of rod 2: "0.2513"
          Dispersion of rod 3: "0.2542"
          Dispersion of rod 4: "0.2462"
          Dispersion of rod 6: "0.2406"
          Dispersion of rod 7: "0.2510"
          Dispersion of rod 8: "0.2799"
        incomparable: >-
          The level depends on the rods' mesh, which the thesis does not state. In 8,000 draws it is
          0.35 with 2 elements, 0.27 with 4, 0.24 with 5 and 0.18 with 10. Our 4 are a choice that
          comes near, so the likeness is no test. The six rods differ by sampling noise alone.
  das_figure_4_3:
    shows: >-
      The deflection W31 in case 1: the mean and standard deviation of its complex amplitude, its
      envelope, and that of the mean system.
    made_by: response.statistics
    studies: [das_frame_case_1]
    published: &outside
      - values: {Width of the band outside the draws (Hz): 25}
        factor: 2
        basis: The thesis gives the band in round numbers, 50 to 75 Hz.
        is_open: true
        differs: >-
          The thesis' mean system leaves the envelope from 50 to 75 Hz, at an antiresonance, and
          those depend on the loads. The cause is only narrowed down. In case 1, none of 128
          arrangements of unit forces and moments at its four places on the beams leaves the
          envelope there, or on more than 6 lines. Its load on a rod, which we lack, is untested.
  das_figure_4_4:
    shows: The same for case 2, with the dispersions that the thesis sets for it.
    made_by: response.statistics
    studies: [das_frame_case_2]
    published: *outside
  das_figure_4_5:
    shows: A normal probability plot of |W31| at 42 Hz in case 1. A normal law would follow the line.
    made_by: response.probability
    studies: [das_frame_case_1]
    options: {probe: 1}
    published: &not_normal
      - values: {A normal law fits (1) or does not (0): 0}
        within: 0
        basis: The thesis judges by eye. Ours is the Shapiro-Wilk test at 1%.
  das_figure_4_6:
    shows: The same for case 2.
    made_by: response.probability
    studies: [das_frame_case_2]
    options: {probe: 1}
    published: *not_normal
  das_figure_4_7:
    shows: >-
      A normal probability plot of ln |W31| at 208 Hz in case 1. A lognormal law would follow the
      line.
    made_by: response.probability
    studies: [das_frame_case_1]
    options: {probe: 3, logarithm: true}
    published: *not_normal
  das_figure_4_8:
    shows: The same for case 2.
    made_by: response.probability
    studies: [das_frame_case_2]
    options: {probe: 3, logarithm: true}
    published: *not_normal
