"""Normalizers by name, for the length of a ``with`` block."""

from caffe2.python import context
from caffe2.python.modifier_context import ModifierContext, UseModifierBase


class NormalizerContext(ModifierContext, context.DefaultManaged):
    """The normalizers that are in force, by name."""

    has_normalizer, get_normalizer = ModifierContext._has_modifier, ModifierContext._get_modifier


class UseNormalizer(UseModifierBase):
    """Puts a dict of normalizers in force for a block, or one as the default."""

    def _context(self) -> NormalizerContext:
        return NormalizerContext.current()
