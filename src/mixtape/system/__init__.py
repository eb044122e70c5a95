"""Processes, machines, memory and profiling."""
