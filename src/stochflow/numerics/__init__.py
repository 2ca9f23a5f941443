"""Numerical tools that are not tied to one kind of study."""
