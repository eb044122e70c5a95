"""What runs nets: blobs, workspaces, executors and plans."""
