"""MXNet's bridge to its C functions, of which only the conversion of values has a meaning here."""

from mxnet._compat.refusals import refused
from mxnet.container import ADT, Map, String

get_global_func = refused("get_global_func", "there is no C API; call the operator in mx.np or mx.npx")


def convert_to_node(value: object) -> object:
    """Turn text, lists, tuples and dicts, at any depth, into the classes of ``mx.container``."""
    if isinstance(value, list | tuple):
        return ADT(0, map(convert_to_node, value))
    if isinstance(value, dict):
        return Map({key: convert_to_node(item) for key, item in value.items()})
    return String(value) if isinstance(value, str) else value
