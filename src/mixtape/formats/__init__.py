"""The files that we read and write."""
