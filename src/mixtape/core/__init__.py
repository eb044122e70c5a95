"""Arrays, calls on them, gradients, and the registry of operators."""
