"""The published works' figures and tables, made from ordinary studies' stored results."""
