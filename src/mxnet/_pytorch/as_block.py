"""``from_torch``."""

from typing import NoReturn

import torch
from torch import Tensor, nn

from mixtape.core import dispatch, dtypes, tape
from mixtape.core.array import wrap
from mixtape.core.context import context_of
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import MXNetError, MXTypeError, MXValueError
from mixtape.core.mode import mode, unobserved
from mixtape.core.python_op import call_user
from mxnet._calls import trees
from mxnet.base import _as_list
from mxnet.gluon import HybridBlock, Parameter
from mxnet.gluon.parameter.single import Contexts
from mxnet.initializer import InitializerLike
from mxnet.ndarray.ndarray import NDArray


class TorchParameter(Parameter):
    """A module's parameter or buffer. It stays shared, in the first context, when it is cast or moved."""

    def __init__(self, name: str, source: Tensor) -> None:
        if nn.parameter.is_lazy(source) or source.layout is not torch.strided:
            raise MXValueError(f"from_torch: {name} must be dense and have its shape; call a lazy module once first")
        self._source = source
        dtype = dtypes.scalar_type(dtypes.to_torch(source.dtype))
        grad_req = "write" if source.requires_grad else "null"
        super().__init__(name, grad_req, tuple(source.shape), dtype, differentiable=isinstance(source, nn.Parameter))
        self._ctx_list = [context_of(source)]
        self._data = [wrap(source.data.contiguous(), self._ctx_list[0], mode.np_array)]
        self._init_grad()

    def __setstate__(self, state: dict[str, object]) -> None:
        super().__setstate__(state)
        self._source.data = self._arrays()[0]._exposed()

    @property
    def _shape_is_known(self) -> bool:
        return True

    def _init_grad(self, arrays: list[NDArray] | None = None) -> None:
        super()._init_grad(arrays)
        for array in (arrays or self._data or [])[:1]:  # every new buffer passes here
            self._source.data = array._exposed()

    def initialize(
        self,
        init: InitializerLike | None = None,
        ctx: Contexts = None,
        default_init: InitializerLike | None = None,
        force_reinit: bool = False,
        *,
        device: Contexts = None,
    ) -> None:
        """Keep the module's values, in these contexts. Only ``force_reinit`` replaces those of a parameter."""
        contexts = list(_as_list(ctx or device or self._ctx_list))
        if force_reinit and self._differentiable:
            super().initialize(init, contexts, default_init, force_reinit)
        elif contexts != self._ctx_list:
            self.reset_ctx(contexts)

    def cast(self, dtype: DTypeLike) -> None:
        """Convert to another element type, unless it holds integers."""
        if self._source.is_floating_point():
            super().cast(dtype)


class TorchBlock(HybridBlock):
    """A block that calls ``module``. No graph can hold it, so a hybridized parent runs eagerly."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module, saved = module, module.state_dict().keys()
        for name, tensor in (*module.named_parameters(), *module.named_buffers()):
            if name in saved:
                self._register_parameter(name, TorchParameter(self.prefix + name, tensor))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.module!r})"

    def hybridize(self, active: bool = True, *flags: object, **kwargs: object) -> None:
        """Check the flags. The module runs as it is."""
        super().hybridize(False, *flags, **kwargs)

    def _latest_graph(self) -> NoReturn:
        raise MXNetError(f"no graph can hold the PyTorch module {type(self.module).__name__}; export it with PyTorch")

    def forward(self, *args: object, **kwargs: object) -> object:
        """Call the module, with tensors in the place of arrays, in Gluon's training mode."""
        description = f"the PyTorch module {type(self.module).__name__}"
        if mode.tracer is not None:
            mode.tracer.give_up(f"calls {description}")
        inputs, nesting = trees.flatten_call(args, kwargs)
        ctx, numpy = inputs[0]._ctx.plain, inputs[0]._is_numpy
        weights = {name: param.data(ctx) for name, param in self._reg_params.items()}
        arrays = [*weights.values(), *inputs]
        tensors, sources = tape.watch(arrays) if mode.recording else ([array._tensor for array in arrays], None)
        # Buffers that are not saved are no parameters, and have not moved with those.
        state = {
            name: buffer.to(ctx.torch_device) for name, buffer in self.module.named_buffers() if name not in weights
        }
        state |= dict(zip(weights, tensors))
        modes = {module: module.training for module in self.module.modules()}
        try:
            self.module.train(mode.training)
            with torch.set_grad_enabled(sources is not None):
                # Copies, since a module may work in place.
                arguments = trees.rebuild(nesting, [tensor.clone() for tensor in tensors[len(weights) :]])
                result = call_user(description, torch.func.functional_call, self.module, state, *arguments)
        finally:
            for module, training in modes.items():
                module.training = training
        for (name, array), given in zip(weights.items(), tensors):
            if state[name] is not given:  # the module assigned a buffer anew
                with unobserved():
                    dispatch.overwrite(array, wrap(state[name].detach(), ctx, numpy))
        results, returned = trees.flatten(result, Tensor)
        step = None if sources is None else tape.Step(None, None, sources)
        results = dispatch.owned(results if step else [x.detach() for x in results], tensors)
        return trees.rebuild(returned, dispatch.wrap_results(results, ctx, [numpy] * len(results), step))


def from_torch(module: nn.Module) -> HybridBlock:
    """Make a Gluon block that runs a PyTorch module, and shares its parameters and buffers.

    It trains under ``gluon.Trainer``, and ``autograd``'s training mode takes the place of ``train()`` and ``eval()``.
    """
    if not isinstance(module, nn.Module):
        raise MXTypeError(f"from_torch takes a torch.nn.Module, not {type(module).__name__}")
    return TorchBlock(module)
