"""Looking up what an argument means.

In a table, ``[module module ...]`` starts the entries for what those modules, and all below them, define. The nearest
module's entry wins. ``a b: meaning`` explains arguments of those names, ``f.a`` only that of the function, method or
class ``f``, and ``__init__.a`` that of any class. A star is part of a name. ``**kwargs: = a b`` stands for those.
"""

from collections import defaultdict
from collections.abc import Iterable

Meanings = dict[str, str]


class Glossary:
    """The entries of some tables, by module, and then by owner, which is "" for most."""

    def __init__(self, *tables: str) -> None:
        self._entries: dict[str, dict[str, Meanings]] = defaultdict(lambda: defaultdict(dict))
        self._collected: dict[str, dict[str, Meanings]] = {"": {"": {}}}
        modules: list[str] = []
        for line in filter(None, "".join(tables).splitlines()):
            if line[0] == "[":
                modules = line[1:-1].split()
                continue
            keys, _, meaning = line.partition(": ")
            for key in keys.split():
                owner, _, name = key.rpartition(".")
                for module in modules:
                    self._entries[module][owner][name] = meaning

    def meanings(self, module: str) -> dict[str, Meanings]:
        """Collect, by owner, the entries that hold for what a module defines."""
        if module not in self._collected:
            outer, own = self.meanings(module.rpartition(".")[0]), self._entries.get(module, {})
            self._collected[module] = outer | {owner: outer.get(owner, {}) | each for owner, each in own.items()}
        return self._collected[module]

    def explain(self, names: Iterable[str], own: Meanings, module: str, *owners: str) -> Meanings:
        """Find each name's meaning in a docstring's own entries, among those of its owners, or among its family's."""
        entries = self.meanings(module)
        family, nearer = entries[""], own
        for owner in owners:
            if owner in entries:
                nearer = entries[owner] | nearer
        found = {}
        for name in names:
            if meaning := nearer.get(name) or family.get(name):
                if meaning[0] == "=":
                    found[name] = "Any of those below."
                    found |= {x: nearer.get(x) or family[x] for x in meaning[1:].split() if x not in found}
                else:
                    found[name] = meaning
        return found | own  # which may explain what ** takes
