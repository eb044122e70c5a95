"""Turning a model's names, which may be any text, into identifiers."""

import builtins
import keyword
import re
from collections.abc import Iterable

# Linters refuse the three letters, which look like digits.
RESERVED = frozenset([*keyword.kwlist, *dir(builtins), "l", "I", "O"])

_LONGEST = 56  # with which a layer's line can still be broken


class Names:
    """Gives out identifiers, each once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken, self._counts = {*keyword.kwlist, *taken}, dict[str, int]()

    def fresh(self, text: str, kind: str = "layer", longest: int = _LONGEST) -> str:
        """Return the identifier that is most like ``text``. Of a long one it keeps the last words.

        One that has no letter to start with gets ``kind``.
        """
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", text).strip("_")
        if len(stem) > longest:
            tails = [stem[match.end() :] for match in re.finditer(r"_(?=[A-Za-z])", stem)] or [stem]
            stem = next((tail for tail in tails if len(tail) <= longest), tails[-1])[:_LONGEST]
        name = stem = stem if stem[:1].isalpha() else f"{kind}_{stem}".rstrip("_")
        while name in self._taken:
            self._counts[stem] = self._counts.get(stem, 0) + 1
            name = f"{stem}_{self._counts[stem]}"
        self._taken.add(name)
        return name
