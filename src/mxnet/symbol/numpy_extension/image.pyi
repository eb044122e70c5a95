# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mxnet._types import Number, ShapeLike
from mxnet.numpy._symbol import _Symbol
def adjust_lighting(data: _Symbol | None=None, alpha: Number | Sequence[Number] | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Add the three principal components of ImageNet's colours, each times its eigenvalue and its ``alpha``.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def crop(data: _Symbol | None=None, x: int | None=None, y: int | None=None, width: int | None=None, height: int | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Cut out a rectangle, whose top left corner is at (x, y).

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    x, y: The rectangle's left column and top row. Required.
    width, height: The result's size, in pixels. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def flip_left_right(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Mirror an image from left to right.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def flip_top_bottom(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Mirror an image from top to bottom.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def normalize(data: _Symbol | None=None, mean: Number | Sequence[Number] | None=(0,), std: Number | Sequence[Number] | None=(1,), *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``(x - mean) / std`` on channels x height x width, or a batch, with one number or one for each channel.

Args:
    data: Floats of shape (channels, height, width), or a batch of them.
    mean, std: What each channel loses, and what it is then divided by.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> mx.nd.image.normalize(mx.nd.ones((3, 1, 1)), mean=(0, 1, 2), std=0.5).reshape(-1).asnumpy().tolist()
    [2.0, 0.0, -2.0]"""
def random_brightness(data: _Symbol | None=None, min_factor: Number | None=None, max_factor: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Change an image's brightness by a factor drawn between ``min_factor`` and ``max_factor``.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_color_jitter(data: _Symbol | None=None, brightness: Number | None=None, contrast: Number | None=None, saturation: Number | None=None, hue: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Change brightness, contrast, saturation and hue in random order, each by up to its amount either way.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    brightness, contrast, saturation, hue: The largest change of each, as a share. Required.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_contrast(data: _Symbol | None=None, min_factor: Number | None=None, max_factor: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Change an image's contrast by a factor drawn between ``min_factor`` and ``max_factor``.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_crop(data: _Symbol | None=None, xrange: Number | Sequence[Number] | None=(0, 1), yrange: Number | Sequence[Number] | None=(0, 1), width: int | None=None, height: int | None=None, interp: int | None=1, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Cut out a size at a place drawn from two ranges within [0, 1]. Too small an image is cut and then enlarged.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    xrange, yrange: How far across, and down, the room for the cut it may lie.
    width, height: The result's size, in pixels. Required.
    interp: Nearest (0), linear (1), cubic (2), by area (3) or Lanczos (4).
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_flip_left_right(data: _Symbol | None=None, p: Number | None=0.5, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Mirror an image from left to right, with probability ``p``.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_flip_top_bottom(data: _Symbol | None=None, p: Number | None=0.5, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Mirror an image from top to bottom, with probability ``p``.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_hue(data: _Symbol | None=None, min_factor: Number | None=None, max_factor: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Change an image's hue by a share of a full turn drawn between ``min_factor`` and ``max_factor``.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_lighting(data: _Symbol | None=None, alpha_std: Number | None=0.05, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """``adjust_lighting``, with alphas drawn from a normal distribution.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    alpha_std: That distribution's standard deviation.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_resized_crop(data: _Symbol | None=None, width: int | None=None, height: int | None=None, area: Number | Sequence[Number] | None=(0.08, 1), ratio: Number | Sequence[Number] | None=(0.75, 1.3333333333333333), interp: int | None=1, max_trial: int | None=10, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Cut out a random share of the area in random proportions, or the centre if none fits, and resize it.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    width, height: The result's size, in pixels. Required.
    area: The range of the share of the area.
    ratio: The range of width over height.
    interp: Nearest (0), linear (1), cubic (2), by area (3) or Lanczos (4).
    max_trial: How many draws to make before taking the centre.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def random_saturation(data: _Symbol | None=None, min_factor: Number | None=None, max_factor: Number | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Change an image's saturation by a factor drawn between ``min_factor`` and ``max_factor``.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def resize(data: _Symbol | None=None, size: ShapeLike | None=(), keep_ratio: bool | int | None=False, interp: int | None=1, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Resize to (width, height), or to a square. With ``keep_ratio``, a single size is the shorter side's.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    size: One number, or (width, height).
    interp: Nearest (0), linear (1), cubic (2), by area (3) or Lanczos (4).
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def to_tensor(data: _Symbol | None=None, *, out: _Symbol | Sequence[_Symbol] | None=None, name: str | None=None, **kwargs: object) -> _Symbol: """Move the channels in front of height and width, and divide by 255.

The result is float32.

Args:
    data: An image of shape (height, width, channels), or a batch of them.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``.

Example:
    >>> x = mx.nd.image.to_tensor(mx.nd.full((4, 6, 3), 255, dtype="uint8"))
    >>> x.shape, x.max().asnumpy().tolist()
    ((3, 4, 6), [1.0])"""
