"""Giving the docstrings of each module of ``caffe2.python`` their ``Args``, when a program imports it."""

import importlib
from types import ModuleType

from caffe2._help import public
from caffe2._help.tables import data, layers, nets, tools, training
from mixtape.help.completing import Completer
from mixtape.help.glossary import Glossary

GLOSSARY = Glossary(nets.TABLE, layers.TABLE, training.TABLE, data.TABLE, tools.TABLE)
complete = Completer(GLOSSARY, "Caffe2").complete


class _Package(ModuleType):
    """Hears of each of its modules, since the import system makes one an attribute once it has run."""

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if isinstance(value, ModuleType) and value.__name__ == f"{self.__name__}.{name}":
            complete_module(value)

    def __reduce__(self) -> tuple[object, ...]:  # picklers that take modules know only the plain class
        return importlib.import_module, (self.__name__,)


def complete_module(module: ModuleType) -> None:
    """Complete a module's help. For a package, complete that of its modules too, now and as they are imported."""
    for _, member in public.members(module):
        complete(member)
    if "__path__" in vars(module):
        module.__class__ = _Package
        for name, value in list(vars(module).items()):
            if isinstance(value, ModuleType):
                setattr(module, name, value)
