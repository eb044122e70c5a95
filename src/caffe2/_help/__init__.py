"""Completes Caffe2's docstrings from tables, and writes the help of its operators."""
