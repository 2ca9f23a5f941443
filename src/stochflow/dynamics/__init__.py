"""Uncertain substructures, joined through their frequency responses (Das 2008, chapter 4)."""
