"""Das 2008, chapter 3: a random field from measurements."""
