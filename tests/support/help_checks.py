"""Finding the arguments that a front end's help leaves unexplained."""

import enum
import inspect
import re

from mixtape.help import docstrings
from mixtape.help.members import bases, methods


def with_methods(members):
    """Map each function and class, given with its name, and each of the classes' methods to its first name."""
    found = {}
    for name, member in members:
        found.setdefault(member, name)
        for base in bases(member) if inspect.isclass(member) else ():
            for method_name, method in methods(base):
                found.setdefault(method, f"{name}.{method_name}")
    return found


def unexplained(member):
    """Name the parameters that have no entry under Args, and that the prose does not speak of either."""
    prose, arguments, _ = docstrings.split(inspect.getdoc(member) or "")
    if "The arguments are those of the installed NumPy" in prose:
        return []
    if inspect.isclass(member) and issubclass(member, enum.Enum | property):  # which take Python's own
        return []
    try:
        names = [name for name in inspect.signature(member).parameters if name not in ("self", "cls")]
    except ValueError:  # an exception's class
        return []
    said = {*(name.lstrip("*") for name in arguments), *re.findall(r"\w+", " ".join(prose.split("``")[1::2]))}
    return [name for name in names if name not in said]


def assert_explained(members):
    gaps = [f"{name}: {names}" for member, name in members.items() if (names := unexplained(member))]
    assert not gaps, "\n".join(gaps)
