"""Writing trained models to files."""
