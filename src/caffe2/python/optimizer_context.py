"""Optimizers by name, for the length of a ``with`` block."""

from caffe2.python import context
from caffe2.python.modifier_context import DEFAULT_MODIFIER, ModifierContext, UseModifierBase

DEFAULT_OPTIM = DEFAULT_MODIFIER


class OptimizerContext(ModifierContext, context.DefaultManaged):
    """The optimizers that are in force, by name."""

    has_optimizer, get_optimizer = ModifierContext._has_modifier, ModifierContext._get_modifier


class UseOptimizer(UseModifierBase):
    """Puts a dict of optimizers in force for a block, or one as the default."""

    def _context(self) -> OptimizerContext:
        return OptimizerContext.current()
