"""Operator tests that also compare with what an earlier version gave."""
