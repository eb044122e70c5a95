"""Computations that several operators share."""
