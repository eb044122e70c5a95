"""Sparse storage, and the operators' sparse kernels."""
