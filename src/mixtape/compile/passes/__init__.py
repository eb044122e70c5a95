"""Rewrites of a typed, canonical graph that keep its values and gradients. ``compile/pipeline.py`` has their order."""
