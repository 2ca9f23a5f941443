"""From micrographs or tests to a bounded random stiffness (Das 2008, chapter 5)."""
