"""Functions that add well-known networks to a model, under the blob names that Caffe2's checkpoints have."""
