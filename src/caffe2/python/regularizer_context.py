"""Regularizers by name, for the length of a ``with`` block."""

from caffe2.python import context
from caffe2.python.modifier_context import ModifierContext, UseModifierBase


class RegularizerContext(ModifierContext, context.DefaultManaged):
    """The regularizers that are in force, by name."""

    has_regularizer, get_regularizer = ModifierContext._has_modifier, ModifierContext._get_modifier


class UseRegularizer(UseModifierBase):
    """Puts a dict of regularizers in force for a block, or one as the default."""

    def _context(self) -> RegularizerContext:
        return RegularizerContext.current()
