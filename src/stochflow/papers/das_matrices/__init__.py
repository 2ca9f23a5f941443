"""Das 2008, chapter 5: a random stiffness between bounds."""
