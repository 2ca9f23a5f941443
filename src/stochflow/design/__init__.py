"""The design kind."""
