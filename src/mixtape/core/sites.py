"""Where the user's code called an operator. A graph runs long after those lines have, and must still point at them."""

import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import NamedTuple

from mixtape.core.errors import _SOURCES

_MOST_LINES = 8
# The front end's way to name the layer that a frame is running in, or to give "".
layer_at: Callable[[FrameType], str] = lambda frame: ""  # noqa: E731


class Site(NamedTuple):
    """The innermost layer, and the user's lines from the outermost in, each as (file, line, function)."""

    layer: str = ""
    lines: tuple[tuple[str, int, str], ...] = ()

    def __str__(self) -> str:
        lines = traceback.format_list([(*line, None) for line in self.lines])
        return f"The operator was called{f' in layer {self.layer!r}' * bool(self.layer)} at:\n{''.join(lines)}".rstrip()


NOWHERE = Site()


def current_site(below: int | None = None) -> Site:
    """Describe the running call: by its innermost line, or by all those ``below`` the frame with this ``id``."""
    frame: FrameType | None = sys._getframe(1)
    lines: list[tuple[str, int, str]] = []
    while frame is not None and id(frame) != below and len(lines) < (_MOST_LINES if below else 1):
        if not frame.f_code.co_filename.startswith((*_SOURCES, "<mixtape")):
            lines.append((frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name))
        frame = frame.f_back
    return Site(layer_at(sys._getframe(1)), tuple(reversed(lines)))
