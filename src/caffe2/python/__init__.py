"""Caffe2's Python interface."""
