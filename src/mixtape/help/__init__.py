"""What both front ends need to complete their docstrings from tables, in which each family says a meaning once."""
