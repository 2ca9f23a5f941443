"""Das 2008, chapter 4: a frame of parametric and nonparametric parts."""
