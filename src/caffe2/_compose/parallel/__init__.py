"""The parts of ``data_parallel_model``."""
