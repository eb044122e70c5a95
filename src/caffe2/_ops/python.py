"""Operators written in Python."""

import pickle
from collections.abc import Callable
from typing import Any

from caffe2._base.blob import DLPackTensor, TensorCPU
from caffe2._base.protos import raw
from caffe2._ops import builders, functions
from caffe2._ops.gradients import Maker, Writer
from caffe2._ops.registry import MANY, Site, define
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, MXTypeError, MXValueError
from mixtape.core.python_op import call_user, user_error

Function = Callable[..., object] | builders.Recipe


def arguments_for(
    f: Function,
    grad_f: Function | None,
    python_func_type: Callable[..., Any] | None,
    pass_workspace: bool,
    operators: object = None,
) -> dict[str, Any]:
    """Register an operator's functions, and return the arguments by which it finds them."""
    args: dict[str, Any] = {"pass_workspace": pass_workspace or None}
    pair: list[Any] = []
    function: Any
    for key, function in (("pickled_builder", f), ("pickled_grad_builder", grad_f)):
        if isinstance(function, tuple):
            if len(function) != 3:
                raise MXTypeError("a builder is given as (function, args, kwargs)")
            try:
                args[key], function = (None, _built(function)) if python_func_type else (builders.dump(function), None)
            except (pickle.PicklingError, AttributeError, TypeError):  # it then works as a plain function does
                function = _built(function)
        pair.append(function)
    if python_func_type:
        if grad_f is not None:
            raise MXTypeError("python_func_type supplies the gradient, so grad_f cannot")
        instance = python_func_type(pair[0])
        pair = [instance.forward, getattr(instance, "backward", None)]
    if f is None or not all(function is None or callable(function) for function in pair):
        raise MXTypeError("f and grad_f must be functions, or builders as (function, args, kwargs)")
    if pair != [None, None]:
        args["token"] = functions.register(_name(pair[0]), (pair[0], pair[1]), operators)
    return args


def _name(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _built(builder: builders.Recipe) -> object:
    function, args, kwargs = builder
    return call_user(f"the builder {_name(function)}", lambda: function(*args, **kwargs))


def _gradient(w: Writer) -> None:
    op = w.op
    outputs = w.args.get("grad_output_indices") or range(len(op.output))
    inputs = w.args.get("grad_input_indices") or range(len(op.input))
    if not (set(outputs) <= set(range(len(op.output))) and set(inputs) <= set(range(len(op.input)))):
        raise MXValueError(f"the Python operator that writes {', '.join(op.output)} has a gradient index out of range")
    if any(w.output_grads[index] is not None for index in outputs):
        grads = [w.grad(index, or_zeros=True) for index in outputs]
        w.add(f"{op.type}Gradient", [*op.input, *op.output, *grads], list(map(w.result, inputs)), inherit=True)


def _define(name: str, which: int, grad: Maker | None, view: type[TensorCPU | DLPackTensor]) -> None:
    @define(name, binds=True, outputs=(0, MANY), grad=grad, names_itself=True)
    def bind(
        site: Site,
        *,
        token: str = "",
        pickled_builder: str = "",
        pickled_grad_builder: str = "",
        pass_workspace: bool = False,
        grad_output_indices: Shape = (),
        grad_input_indices: Shape = (),
    ) -> Callable[[], None]:
        if pickled := (pickled_builder, pickled_grad_builder)[which]:
            function = _built(builders.load(raw(pickled), site.label))
        elif found := functions.find(token):
            function, pass_workspace = found.functions[which], pass_workspace or found.passes_workspace
        elif token:
            hint = "only the form (builder, args, kwargs), if it can be pickled, is saved with a net"
            raise MXNetError(f"{site.label}: this process has no function {token!r}; {hint}")
        else:
            function = None
        if not callable(function):
            raise MXNetError(f"{site.label}: it has no {'grad_f' if which else 'function'} to call")
        label = f"{_name(function)}, in {site.label},"
        workspace = site.workspace if pass_workspace else None
        inputs, outputs = list(map(view, site.inputs)), list(map(view, site.outputs))

        def run() -> None:  # as call_user, whose extra call would be a tenth of a small operator's time
            try:
                function([*inputs], [*outputs], workspace) if workspace else function([*inputs], [*outputs])
            except Exception as error:
                raise user_error(label, error) from error

        return run


for _kind, _view in (("Python", TensorCPU), ("PythonDLPack", DLPackTensor)):
    _define(_kind, 0, _gradient, _view)
    _define(f"{_kind}Gradient", 1, None, _view)
