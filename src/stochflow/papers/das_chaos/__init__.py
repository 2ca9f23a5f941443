"""Das 2008, chapter 2: maximum entropy and polynomial chaos."""
