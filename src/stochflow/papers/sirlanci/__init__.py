"""Sirlanci 2018, chapter 7."""
