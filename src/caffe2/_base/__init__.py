"""What operators and the runtime both build on: blobs, tensors, messages, files and threads."""
