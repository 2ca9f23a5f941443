"""The surrogate kind."""
