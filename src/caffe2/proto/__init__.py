"""The messages of Caffe2's files."""
