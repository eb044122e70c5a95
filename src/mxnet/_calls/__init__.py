"""Binds MXNet's names to operators. Each function is written once, for arrays and symbols of both semantics."""
