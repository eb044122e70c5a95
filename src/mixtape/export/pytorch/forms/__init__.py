"""The PyTorch form of each operator, a file for each family."""
