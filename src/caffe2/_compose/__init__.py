"""What writes nets: references, operators, gradients and steps. ``caffe2.python.core`` is its public face."""
