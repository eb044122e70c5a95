"""The settings of image transforms, which subclasses read and which programs change from epoch to epoch."""

from mxnet.gluon.data.vision.transforms import image


def _change(transform: image._Operators, **attrs: object) -> None:
    name, earlier = transform._steps[-1]
    transform._steps = [*transform._steps[:-1], (name, earlier | attrs)]
    vars(transform).pop("_parsed", None)


def _setting(key: str) -> property:
    return property(lambda self: self._steps[-1][1][key], lambda self, value: _change(self, **{key: value}))


def _crop_arguments(*keys: str) -> property:
    """Make ``_args``: the size, and then these attributes."""

    def read(self: image._Operators) -> tuple[object, ...]:
        attrs = self._steps[-1][1]
        return (attrs["width"], attrs["height"]), *[attrs[key] for key in keys]

    return property(read, lambda self, args: _change(self, **image._sized(args[0]), **dict(zip(keys, args[1:]))))


_MEMBERS = {
    image.Normalize: {"_mean": _setting("mean"), "_std": _setting("std")},
    image.Resize: {"_size": _setting("size"), "_keep": _setting("keep_ratio"), "_interpolation": _setting("interp")},
    image.CenterCrop: {"_args": _crop_arguments("interp")},
    image.RandomResizedCrop: {"_args": _crop_arguments("area", "ratio", "interp")},
}
for _kind, _members in _MEMBERS.items():
    for _name, _member in _members.items():
        setattr(_kind, _name, _member)
