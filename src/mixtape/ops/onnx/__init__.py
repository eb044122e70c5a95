"""ONNX's operators, written in ours. Nothing here needs the package ``onnx``.

Each is one function of ``Value``s, which are tensors or parts of a graph. Where the function needs what is known only
when the model runs, or PyTorch itself, it becomes a node of ``_onnx``, which calls it then.
"""
