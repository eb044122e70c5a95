"""Caffe2's names over the mixtape engine."""
