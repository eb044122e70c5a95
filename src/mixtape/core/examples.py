"""Examples for the help of functions that are made from a table, and so have no docstring to hold one."""


def example(code: str, result: object) -> str:
    """Write the end of a docstring: a line of code, and what it gives. The tests run it."""
    return f"\n\nExample:\n    >>> {code}\n    {result}"


def on_values(function: str, *inputs: object, gives: object, options: str = "") -> str:
    """Write an ``example`` in which a function of ``mx.nd``, ``mx.np`` or ``mx.npx`` gets arrays of these values."""
    kind, read = ("nd", "asnumpy().tolist") if function.startswith("nd.") else ("np", "tolist")
    arguments = [f"mx.{kind}.array({values})" for values in inputs] + [options] * bool(options)
    return example(f"mx.{function}({', '.join(arguments)}).{read}()", gives)
