"""Argyris et al.: experimental design for predictions."""
