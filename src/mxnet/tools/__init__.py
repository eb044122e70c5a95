"""Programs that MXNet ships in its package. Run one by its path, or with ``python -m``."""
