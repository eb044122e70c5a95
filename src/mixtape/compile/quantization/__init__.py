"""Rewriting a float graph as an int8 one, in the form in which MXNet saves those."""
