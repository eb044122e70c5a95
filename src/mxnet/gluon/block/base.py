"""``Block``: a tree of layers with their parameters."""

from __future__ import annotations

import json
import re
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Self, TypedDict, overload

from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import MXNetError, warn
from mixtape.core.mode import mode
from mixtape.formats import files
from mixtape.formats.files import PathLike
from mxnet._calls import kinds, trees
from mxnet._dialect import dialect
from mxnet.gluon import hooks
from mxnet.gluon.block import mistakes, summary
from mxnet.gluon.block.naming import Names
from mxnet.gluon.hooks import HookHandle
from mxnet.gluon.parameter import Parameter, ParameterDict, Shared, saving
from mxnet.gluon.parameter.single import Contexts
from mxnet.initializer import InitializerLike
from mxnet.ndarray.ndarray import NDArray


class BlockOptions(TypedDict, total=False):
    """The keywords that every layer hands on to ``Block``."""

    prefix: str | None
    params: Shared


class _Assignable:
    """A property that an attribute of the same name hides. MXNet 2.0 has none, so subclasses assign their own."""

    def __init__(self, read: Callable[[Block], str]) -> None:
        self._read, self.__doc__ = read, read.__doc__

    @overload
    def __get__(self, block: None, kind: type) -> Self: ...
    @overload
    def __get__(self, block: Block, kind: type) -> str: ...
    def __get__(self, block: Block | None, kind: type) -> Self | str:
        return self if block is None else self._read(block)


class Block:
    """A layer or a model. Blocks and parameters that are assigned to its attributes become its own.

    Define ``forward``. ``prefix`` starts the full names of its parameters, and those that ``params`` holds are shared.

    Call the block itself, and not ``forward``, so that hooks run.

    Example:
        >>> class Residual(mx.gluon.Block):
        ...     def __init__(self):
        ...         super().__init__()
        ...         self.dense = mx.gluon.nn.Dense(2)
        ...     def forward(self, x):
        ...         return x + self.dense(x)
        >>> net = Residual()
        >>> net.initialize(mx.init.One())
        >>> net(mx.nd.array([[1, 2]])).asnumpy().tolist()
        [[4.0, 5.0]]
    """

    # Private members have long names, since subclasses take short ones such as ``_body`` and ``_cache`` for their own.
    # Goes up whenever any block gains or swaps a child or a parameter, so that cached graphs know when to look.
    _edits: ClassVar[int] = 0
    _scope_prefix = ""  # for the names in its scope, if that is not its own

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if "__init__" in vars(cls) and cls.__module__.startswith("mxnet."):
            cls.__init__ = mistakes.naming_misspelt_arguments(cls.__init__)  # type: ignore[method-assign]

    def __init__(self, prefix: str | None = None, params: Shared = None) -> None:
        vars(self)["_children"] = OrderedDict()  # programs reorder them with its methods
        self._reg_params: dict[str, Parameter] = {}
        self._forward_hooks: dict[object, Callable[..., object]] = {}
        self._forward_pre_hooks: dict[object, Callable[..., object]] = {}
        self._naming = Names(prefix, params, self._alias())
        self._prefix, self._params = self._naming.prefix, self._naming.params
        self._name = self._prefix.removesuffix("_")

    @property
    def _child_table(self) -> dict[str, Any]:
        """The children by name. The attribute ``_children`` shows them as the dialect does."""
        return self.__dict__["_children"]

    def _alias(self) -> str:
        return type(self).__name__.lower()

    def __repr__(self) -> str:
        return self._listing((key, value) for key, value in vars(self).items() if isinstance(value, Block))

    def _listing(self, members: Iterable[tuple[str, Block]], indent: str = "  ") -> str:
        lines = "\n".join(f"{indent}({key}): " + repr(child).replace("\n", "\n  ") for key, child in members)
        return f"{type(self).__name__}(\n{lines}\n)"

    def __setattr__(self, name: str, value: object) -> None:
        old, members = self.__dict__.get(name), (Block, Parameter)
        if not (isinstance(value, members) or isinstance(old, members)):  # as when a cell resets its counters
            return object.__setattr__(self, name, value)
        for kind in members:
            if isinstance(old, kind) and not isinstance(value, kind):
                raise TypeError(f"{name} is a {kind.__name__}, and cannot become a {type(value).__name__}")
        if "_children" not in self.__dict__:
            raise AttributeError(f"call super().__init__() in {type(self).__name__} before assigning {name}")
        if isinstance(value, Block):
            self.register_child(value, name)
        elif isinstance(value, Parameter):
            self._register_parameter(name, value)
        object.__setattr__(self, name, value)

    def _register_parameter(self, name: str, parameter: Parameter) -> None:
        table, old = self._params._params, self._reg_params.get(name)
        table.update({key: parameter for key, held in table.items() if held is old})
        if (dialect.structural_names or not parameter._in_dict) and parameter not in table.values():
            # Made directly, as in MXNet 2.0, where its own name need not be unique.
            table[name if dialect.structural_names else self._prefix + name] = parameter
        self._reg_params[name] = parameter
        Block._edits += 1

    def register_child(self, block: Block, name: str | None = None) -> None:
        """Make a block a child without assigning it to an attribute.

        Blocks that are kept in a list or a dict need this, or their parameters are not found.

        Example:
            >>> net = mx.gluon.Block()
            >>> net.register_child(mx.gluon.nn.Dense(2, prefix="fc_"))
            >>> list(net.collect_params())
            ['fc_weight', 'fc_bias']
        """
        self._child_table[str(len(self._child_table)) if name is None else name] = block
        Block._edits += 1

    @_Assignable
    def prefix(self) -> str:
        """What the names of its symbols, and in MXNet 1.9 of its parameters, start with."""
        return self._prefix

    @_Assignable
    def name(self) -> str:
        """The prefix without its last underscore."""
        return self._name

    @property
    def params(self) -> ParameterDict:
        """Its own parameters, without those of its children."""
        return self._params

    def name_scope(self) -> AbstractContextManager[None]:
        """In a ``with`` block, put this block's prefix before the names of new blocks.

        Example:
            >>> net = mx.gluon.nn.HybridSequential(prefix="net_")
            >>> with net.name_scope():
            ...     net.add(mx.gluon.nn.Dense(2))
            >>> list(net.collect_params())
            ['net_dense0_weight', 'net_dense0_bias']
        """
        self._naming.prefix = self._scope_prefix or self._prefix  # which subclasses assign to
        return self._naming.scope()

    # The tree.

    def _walk_blocks(self, path: str = "") -> Iterator[tuple[str, Block]]:
        """Yield this block and every block below it, each with the start of its parameters' structural names."""
        yield path, self
        for name, child in self._child_table.items():
            yield from child._walk_blocks(f"{path}{name}.")

    def _collect_params_with_prefix(self, prefix: str = "", select: str | None = None) -> dict[str, Parameter]:
        """Name the tree's parameters as its files do."""
        path = f"{prefix}." if prefix else ""
        named = {path + name: parameter for name, parameter in self._reg_params.items()}
        for name, child in self._child_table.items():
            named |= child._collect_params_with_prefix(path + name)
        return {name: parameter for name, parameter in named.items() if re.match(select, name)} if select else named

    def _warn_of_unregistered(self) -> None:
        for _, block in self._walk_blocks():
            children = set(map(id, block._child_table.values()))
            for name, value in vars(block).items():
                if isinstance(value, list | tuple | dict) and name != "_children" and not name.startswith("__"):
                    held = trees.constants(trees.flatten(value)[1])
                    if any(isinstance(member, Block) and id(member) not in children for member in held):
                        warn(
                            f'"{type(block).__name__}.{name}" is an unregistered container with Blocks, whose '
                            "parameters are not collected: use register_child, or a Sequential"
                        )

    def _by_full_name(self) -> ParameterDict:
        collected = ParameterDict(self._params.prefix)
        for _, block in self._walk_blocks():
            collected.update(block.params)
        return collected

    def collect_params(self, select: str | None = None) -> Any:
        """Gather the parameters of the whole tree, or those whose names start with a match of ``select``.

        MXNet 1.9 gives a ParameterDict by full name, and 2.0 a dict by the path of attributes.

        Args:
            select: A regular expression, such as ``".*weight"``.

        Example:
            >>> net = mx.gluon.nn.Dense(2, prefix="fc_")
            >>> list(net.collect_params()), list(net.collect_params(".*bias"))
            (['fc_weight', 'fc_bias'], ['fc_bias'])
        """
        self._warn_of_unregistered()
        if dialect.structural_names:
            return {k: p for k, p in self._collect_params_with_prefix().items() if re.match(select or "", k)}
        selected = ParameterDict(self._params.prefix)
        selected.update(self.params)
        for child in self._child_table.values():
            # A child that has its own collect_params gets its say.
            selected.update(child._by_full_name() if _collects_plainly(child) else child.collect_params())
        selected._params = {k: p for k, p in selected.items() if re.match(select or "", k)}
        return selected

    def _as_parameter_dict(self) -> ParameterDict:
        collected = ParameterDict()
        collected.update(self.collect_params())
        return collected

    def apply(self, fn: Callable[[Any], object]) -> Self:
        """Call ``fn`` on every block of the tree, children first."""
        for child in self._child_table.values():
            child.apply(fn)
        fn(self)
        return self

    def share_parameters(self, shared: Shared) -> Self:
        """Use these parameters, by their structural names, in the place of this tree's own."""
        if shared is None:
            return self
        if not isinstance(shared, Mapping | ParameterDict):
            raise ValueError(f"share_parameters takes a dict of Parameters, not a {type(shared).__name__}")
        unused = {name.removeprefix(getattr(shared, "prefix", "")): parameter for name, parameter in shared.items()}
        for path, block in self._walk_blocks():
            for name in list(block._reg_params):
                if path + name in unused:
                    setattr(block, name, unused.pop(path + name))
        for name in unused:
            warn(f"Parameter {name} is not in {type(self).__name__}, and so is not shared")
        return self

    def initialize(
        self,
        init: InitializerLike | None = None,
        ctx: Contexts = None,
        verbose: bool = False,
        force_reinit: bool = False,
        *,
        device: Contexts = None,
    ) -> None:
        """Initialize every parameter, by ``init`` (or ``Uniform()``) unless it has an initializer of its own.

        A parameter whose shape is not known yet gets its values in the first call.

        Example:
            >>> net = mx.gluon.nn.Dense(1, in_units=2)
            >>> net.initialize(mx.init.Constant(3))
            >>> net.weight.data().asnumpy().tolist(), net.bias.data().asnumpy().tolist()
            ([[3.0, 3.0]], [0.0])
        """
        self._as_parameter_dict().initialize(init, ctx or device, verbose, force_reinit)

    def hybridize(self, active: bool = True, **kwargs: object) -> None:
        """Have every HybridBlock of the tree run as a graph, or with ``active=False`` eagerly.

        This block's own ``forward`` stays Python. See ``HybridBlock.hybridize``.

        Example:
            >>> net = mx.gluon.nn.Sequential()
            >>> net.add(mx.gluon.nn.Lambda(lambda x: x - x.asnumpy().max()), mx.gluon.nn.Dense(2))
            >>> net.initialize()
            >>> net.hybridize()
            >>> net(mx.nd.ones((5, 3))).shape
            (5, 2)
        """
        for child in self._child_table.values():
            child.hybridize(active, **kwargs)

    def cast(self, dtype: DTypeLike) -> None:
        """Convert every parameter to another element type."""
        for child in self._child_table.values():
            child.cast(dtype)
        for parameter in dict.fromkeys([*self.params.values(), *self._reg_params.values()]):
            parameter.cast(dtype)

    def zero_grad(self) -> None:
        """Set every gradient to zero."""
        self._as_parameter_dict().zero_grad()

    def reset_ctx(self, ctx: Contexts) -> None:
        """Move every parameter to other contexts."""
        self._as_parameter_dict().reset_ctx(ctx)

    def reset_device(self, device: Contexts) -> None:
        """The same as ``reset_ctx``."""
        self.reset_ctx(device)

    def setattr(self, name: str, value: object) -> None:
        """Set an attribute, such as ``grad_req`` or ``lr_mult``, on every parameter."""
        self._as_parameter_dict().setattr(name, value)

    # Files.

    def save_parameters(self, filename: PathLike, deduplicate: bool = False) -> None:
        """Save the values by their structural names; with ``deduplicate``, a shared parameter only once.

        A structural name is the path of attributes, so the file fits any block that is built in the same way.

        Args:
            deduplicate: Whether a parameter with several names is saved under one.

        Example:
            >>> net = mx.gluon.nn.Sequential()
            >>> net.add(mx.gluon.nn.Dense(1, in_units=2))
            >>> net.initialize()
            >>> net.save_parameters("net.params")
            >>> sorted(mx.nd.load("net.params"))
            ['0.bias', '0.weight']
        """
        named = self._collect_params_with_prefix()
        if deduplicate:
            named = {name: parameter for parameter, name in {p: name for name, p in named.items()}.items()}
        saving.save(filename, {name: parameter._reduce() for name, parameter in named.items()})

    def save_params(self, filename: PathLike) -> None:
        """Save the values by their full names less this block's prefix, as MXNet did before 1.2.

        Prefer ``save_parameters``, whose names do not depend on how many blocks were made before.

        Example:
            >>> net = mx.gluon.nn.Dense(1, in_units=2)
            >>> net.initialize()
            >>> net.save_params("net.params")
            >>> sorted(mx.nd.load("net.params"))
            ['bias', 'weight']
        """
        self._as_parameter_dict().save(filename, "" if dialect.structural_names else self._prefix)

    def load_parameters(
        self,
        filename: PathLike,
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        cast_dtype: bool = False,
        dtype_source: str = "current",
        *,
        device: Contexts = None,
    ) -> None:
        """Load what ``save_parameters``, ``save_params`` or ``export`` wrote; on any misfit, nothing changes.

        With ``cast_dtype``, a type that differs gives way to the ``current`` one or to the ``saved`` one.

        The block need not be initialized first.

        Example:
            >>> net, again = mx.gluon.nn.Dense(1, in_units=2), mx.gluon.nn.Dense(1)
            >>> net.initialize(mx.init.One())
            >>> net.save_parameters("net.params")
            >>> again.load_parameters("net.params")
            >>> again(mx.nd.array([[1, 2]])).asnumpy().tolist()
            [[3.0]]
        """
        loaded, options = saving.load(filename), (ctx or device, allow_missing, ignore_extra, cast_dtype, dtype_source)
        if dialect.loads_through_load_dict and type(self).load_dict is not Block.load_dict:
            arrays = {k: x.as_np_ndarray() if mode.np_array and x.stype == "default" else x for k, x in loaded.items()}
            self.load_dict({"params": arrays, "filename": filename}, *options)
        else:
            self._load_saved_arrays(loaded, filename, *options)

    def load_params(
        self, filename: PathLike, ctx: Contexts = None, allow_missing: bool = False, ignore_extra: bool = False
    ) -> None:
        """The older name of ``load_parameters``."""
        self.load_parameters(filename, ctx, allow_missing, ignore_extra)

    def load_dict(
        self,
        param_dict: Mapping[str, Any],
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        cast_dtype: bool = False,
        dtype_source: str = "current",
        *,
        device: Contexts = None,
    ) -> None:
        """Like ``load_parameters``, from arrays by name."""
        source = None
        if isinstance(inner := param_dict.get("params"), Mapping):  # as MXNet 2.0's load_parameters hands them on
            param_dict, source = inner, param_dict.get("filename")
        self._load_saved_arrays(
            param_dict, source, ctx or device, allow_missing, ignore_extra, cast_dtype, dtype_source
        )

    def _convert_saved(self, values: dict[str, NDArray], prefix: str) -> None:
        """Rewrite, in place, the entries under ``prefix`` that other versions name or lay out differently."""

    def _load_saved_arrays(self, loaded: Mapping[str, NDArray], source: PathLike | None, *options: Any) -> None:
        values = saving.without_roles(loaded)
        for path, block in self._walk_blocks():
            block._convert_saved(values, path)
        namings = [self._collect_params_with_prefix()]
        if not dialect.structural_names and not values.keys() <= namings[0].keys():
            full = dict(self.collect_params().items())
            namings += [{name.removeprefix(self._prefix): parameter for name, parameter in full.items()}, full]
        saving.assign(max(namings, key=lambda named: len(named.keys() & values.keys())), values, source, *options)

    def save(self, prefix: str) -> None:
        """Save the parameters, and which blocks are hybridized, as ``prefix-model.params`` and ``.json``."""
        hybridized = [path for path, block in self._walk_blocks() if getattr(block, "_active", False)]
        with files.together():
            self.save_parameters(f"{prefix}-model.params")
            files.write(f"{prefix}-model.json", json.dumps({"hybridized_blocks": hybridized}).encode())

    def load(self, prefix: str) -> None:
        """Restore what ``save`` wrote, into a tree that was built in the same way."""
        content = files.read(path := f"{prefix}-model.json")
        try:
            description = dict(json.loads(content))
        except (ValueError, TypeError):
            cause = files.impostor(content) or "it is truncated, or is not what Block.save writes"
            raise MXNetError(f"cannot load {path}: {cause}") from None
        self.load_parameters(f"{prefix}-model.params")
        for path, block in self._walk_blocks():
            if path in description.get("hybridized_blocks", [""] if description.get("hybridized") else []):
                block.hybridize()

    # Calling.

    def register_forward_pre_hook(self, hook: Callable[..., object]) -> HookHandle:
        """Have ``hook(block, inputs)`` run before each call."""
        return HookHandle().attach(self._forward_pre_hooks, hook)

    def register_forward_hook(self, hook: Callable[..., object]) -> HookHandle:
        """Have ``hook(block, inputs, output)`` run after each call."""
        return HookHandle().attach(self._forward_hooks, hook)

    def register_op_hook(self, callback: Callable[..., object], monitor_all: bool = False) -> None:
        """Have ``callback(name, operator, array)`` see the outputs, or all values, of each operator in a graph."""
        for child in self._child_table.values():
            child.register_op_hook(callback, monitor_all)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._forward_pre_hooks and hooks.are_due((args, kwargs)):
            for hook in list(self._forward_pre_hooks.values()):
                hook(self, args)
        try:
            output = self._run_unhooked(args, kwargs)
        except MXNetError as error:
            mistakes.name_layer(error, self)
            raise
        if mode.np_array and type(output) is NDArray and args and getattr(args[0], "_is_numpy", False):
            kinds.refuse_for_block(self, "returned")
        if self._forward_hooks and hooks.are_due((args, kwargs)):
            for hook in list(self._forward_hooks.values()):
                hook(self, args, output)
        return output

    def _run_unhooked(self, args: tuple[object, ...], kwargs: dict[str, object]) -> Any:
        return self.forward(*args, **kwargs)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """Compute the outputs."""
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def summary(self, *inputs: object) -> None:
        """Run on ``inputs``, and print each layer's output shape and number of parameters."""
        print(summary.table(self, inputs))


def _collects_plainly(root: Block) -> bool:
    return all(type(block).collect_params is Block.collect_params for _, block in root._walk_blocks())
