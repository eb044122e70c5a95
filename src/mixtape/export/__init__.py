"""Graphs, in the forms that other runtimes take."""
