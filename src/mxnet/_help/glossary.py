"""Looking up what an argument means, in the tables of ``tables/``.

In a table, ``[module module ...]`` starts the entries for what those modules, and all below them, define. The nearest
module's entry wins. ``a b: meaning`` explains arguments of those names, ``f.a`` only that of the function, method or
class ``f``, and ``__init__.a`` that of any class. A star is part of a name. ``**kwargs: = a b`` stands for those.
"""

import functools
from collections import defaultdict

from mxnet._help.tables import arrays, data, gluon, operators, tools, training

Meanings = dict[str, str]


def _read(*tables: str) -> dict[str, dict[str, Meanings]]:
    """Sort the entries by module, and then by owner, which is "" for most."""
    found: dict[str, dict[str, Meanings]] = defaultdict(lambda: defaultdict(dict))
    modules: list[str] = []
    for line in filter(None, "".join(tables).splitlines()):
        if line[0] == "[":
            modules = line[1:-1].split()
            continue
        keys, _, meaning = line.partition(": ")
        for key in keys.split():
            owner, _, name = key.rpartition(".")
            for module in modules:
                found[module][owner][name] = meaning
    return found


_ENTRIES = _read(arrays.TABLE, data.TABLE, gluon.TABLE, operators.TABLE, tools.TABLE, training.TABLE)


@functools.cache
def meanings(module: str) -> dict[str, Meanings]:
    """Collect, by owner, the entries that hold for what a module defines."""
    package = module.rpartition(".")[0]
    outer = meanings(package) if package else {"": {}}
    return outer | {owner: outer.get(owner, {}) | entries for owner, entries in _ENTRIES.get(module, {}).items()}
