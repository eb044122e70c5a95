"""Sparse kernels for the operators of other families, and the operators that only sparse arrays have."""
