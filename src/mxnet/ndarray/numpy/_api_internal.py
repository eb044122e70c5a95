"""Some of the functions under ``mx.np``, with arguments by position. ``mxnet._private.modules`` fills this."""
