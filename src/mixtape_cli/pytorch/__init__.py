"""Any model as PyTorch: a module that runs here, or a folder that needs nothing of ours.

It stands above both front ends, as the commands do. Users find its functions in ``mixtape``.
"""
