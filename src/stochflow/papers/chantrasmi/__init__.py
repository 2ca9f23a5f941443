"""Chantrasmi and Iaccarino: the Padé-Legendre method."""
