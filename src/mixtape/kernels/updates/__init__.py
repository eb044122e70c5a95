"""The optimizers' arithmetic, shared by the optimizer classes and the update operators."""
