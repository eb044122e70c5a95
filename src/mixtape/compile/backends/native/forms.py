"""The instructions that do what an ATen call did, on buffers in the place of its tensors."""

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.backends.native import formulas
from mixtape.compile.backends.native.convolutions import Convolver, as_filters, as_image, grid_of, plus_bias
from mixtape.compile.backends.native.instructions import (
    COPY,
    Apply,
    Buffer,
    Call,
    Expression,
    Factor,
    Indexed,
    Layout,
    Map,
    Number,
    Operand,
    Product,
    Ref,
    Solve,
    Unlowerable,
    elementwise,
    finite_check,
)
from mixtape.compile.backends.native.kernels import computed
from mixtape.compile.backends.native.llvm import Function
from mixtape.compile.backends.native.triangles import LARGEST_SIDE

Ints = Sequence[int]
FILLS = {"zeros": 0, "zeros_like": 0, "new_zeros": 0, "zero": 0, "ones": 1, "ones_like": 1, "new_ones": 1}
_FILLS_FROM = {"full": 1, "full_like": 1, "new_full": 2, "fill": 1, "scalar_tensor": 0}  # the value's position
_COPIES = {"clone": 0, "_to_copy": 0, "copy": 1}
_REDUCERS = {"sum": "sum", "amax": "max", "amin": "min"}


class Forms:
    """Writes instructions for calls that have run.

    A buffer stands for each storage. One that no input or call brought is a constant, and so is all that is computed
    from constants alone.
    """

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []
        self._buffers: dict[int, Buffer] = {}

    def given(self, layout: Layout, values: Tensor | None = None) -> tuple[Tensor, Buffer]:
        """Make an input that lies in memory as the real one will."""
        tensor = torch.ones(layout.extent, dtype=layout.dtype).as_strided(layout.shape, layout.strides).detach()
        if values is not None:
            once = tuple(slice(None) if stride else slice(1) for stride in layout.strides)
            tensor[once] = values[once]
        return tensor, self._enter(tensor)

    def _enter(self, tensor: Tensor) -> Buffer:
        storage = tensor.untyped_storage()
        if storage._cdata not in self._buffers:
            self._buffers[storage._cdata] = Buffer(storage.nbytes())
            weakref.finalize(storage, self._buffers.pop, storage._cdata).atexit = False
        return self._buffers[storage._cdata]

    def _varies(self, tensor: Tensor) -> bool:
        buffer = self._buffers.get(tensor.untyped_storage()._cdata)
        return buffer is not None and buffer.content is None

    def ref(self, tensor: Tensor) -> Ref:
        """Say where a tensor's elements are."""
        if not self._varies(tensor):
            # A copy, as the code may yet go on to change it.
            with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
                once = tensor.detach()[tuple(slice(None) if stride else slice(1) for stride in tensor.stride())]
                ref = Ref.new(tensor.dtype, once.shape)
                ref.buffer.content = once.contiguous().numpy().tobytes()
            return ref if once.shape == tensor.shape else ref.expand(tensor.shape)
        strides = tuple(stride * (size > 1) for size, stride in zip(tensor.shape, tensor.stride()))
        layout = Layout(tensor.dtype, tuple(tensor.shape), strides)
        return Ref(self._enter(tensor), int(tensor.storage_offset()) * tensor.element_size(), layout)

    def _target(self, tensor: Tensor, is_new: bool) -> Ref:
        """Say where a call writes. If that held constants, they are first put there on each call."""
        if not is_new and not self._varies(tensor):
            with torch._C._DisableTorchDispatch():
                whole = tensor.new_empty(0).set_(tensor.untyped_storage())
            source = self._source(whole)
            self._enter(whole)
            self.calls.append(self._filled(whole, source))
        self._enter(tensor)
        return self.ref(tensor)

    def _source(self, constant: Tensor) -> Number | Ref:
        """Describe constants: as one number, if they are all equal."""
        ref = self.ref(constant)
        content, size = ref.buffer.content or b"", constant.element_size()
        if content != content[:size] * (len(content) // size):
            return ref
        with torch._C._DisableTorchDispatch():
            return Number(repr(constant.reshape(-1)[0].item()), constant.dtype)

    def _filled(self, target: Tensor, source: Number | Ref) -> Call:
        if isinstance(source, Number):
            return elementwise(Map(source), [self.ref(target)])
        return elementwise(COPY, [source, self.ref(target)])

    def _lower(self, name: str, arguments: list[Any], result: Tensor) -> bool:
        """Write a call's native form, if it has one."""
        if name in FILLS or name in _FILLS_FROM or name in _COPIES:
            value = FILLS[name] if name in FILLS else arguments[(_FILLS_FROM | _COPIES)[name]]
            self._map("identity", [value], result, result.dtype)
        elif name in formulas.TESTS:
            operands = [each for each in arguments if isinstance(each, Tensor | int | float)]
            self._map(name, arguments, result, torch.result_type(operands[0], operands[-1]))
        elif name in formulas.FORMULAS:
            self._map(name, arguments, result, result.dtype)
        elif name in _REDUCERS:
            self._reduction(_REDUCERS[name], arguments[0], arguments[1] if len(arguments) > 2 else None, result)
        elif name in ("mm", "bmm") or (name in ("addmm", "baddbmm") and arguments[3:] == [1, 1]):
            self._product([*arguments[1:3], arguments[0]] if len(arguments) > 2 else arguments, result)
        elif name in ("gather", "index_select"):
            self._indexed(arguments[0], arguments[1], arguments[2], result, scatters=False)
        elif name == "scatter_add" or (name == "index_add" and arguments[4] == 1):
            self._indexed(result, arguments[1], arguments[2], arguments[3], scatters=True)
        else:
            return False
        return True

    def _map(self, name: str, arguments: Sequence[object], result: Tensor, working: torch.dtype) -> None:
        refs: list[Ref] = []

        def expression(value: object) -> Expression | str | bool | None:
            if isinstance(value, Tensor):
                source = self.ref(value) if self._varies(value) else self._source(value)
                if isinstance(source, Number):
                    return source
                refs.append(source.expand(result.shape))
                return Operand(len(refs) - 1)
            if value is None or isinstance(value, str) or (isinstance(value, bool) and name.endswith("backward")):
                return value
            if not isinstance(value, int | float) or (isinstance(value, float) and not working.is_floating_point):
                raise Unlowerable(f"{name} has no formula for {value!r}")
            return Number(repr(value), working)

        whole: Expression = Apply(name, working, result.dtype, tuple(map(expression, arguments)))
        if name == "identity" and refs and refs[0].layout.dtype is result.dtype:
            whole = Operand(0)
        trial = Function("trial", [ref.layout.dtype for ref in refs])
        try:
            computed(whole, [pointer.load(1) for pointer in trial.operands], trial, 1)
        except TypeError as error:  # an overload with other arguments
            raise Unlowerable(f"{name} has no formula") from error
        self.calls.append(elementwise(Map(whole), [*refs, self._target(result, is_new=True)]))

    def _reduction(self, reducer: str, data: Tensor, axes: Sequence[int] | None, result: Tensor) -> None:
        if reducer == "sum" and result.dtype is torch.bool:
            raise Unlowerable("booleans have no sum")
        reduced = {axis % max(data.ndim, 1) for axis in axes or range(data.ndim)}
        target = self._target(result, is_new=True)
        own = iter(target.layout.strides)
        keeps = result.ndim == data.ndim
        strides = [(next(own) if keeps or axis not in reduced else 0) for axis in range(data.ndim)]
        self.calls.append(elementwise(Map(Operand(0), reducer), [self.ref(data), target.seen_as(data.shape, strides)]))

    def _product(self, inputs: Sequence[Tensor], result: Tensor) -> None:
        inner, dtype, shape = inputs[0].shape[-1], result.dtype, (1, *result.shape)[-3:]
        if not dtype.is_floating_point:
            raise Unlowerable("products are of floats")
        shapes = (*shape[:2], inner), (shape[0], inner, shape[2]), shape
        left, right, *addend = (self.ref(x).expand(each) for x, each in zip(inputs, shapes))
        target = self._target(result, is_new=True).expand(shape)
        if min(inner, *shape[1:]) > 1:
            self.calls.append(
                Call(Product(epilogue=plus_bias(addend[0] if addend else None)), [left, right, *addend, target])
            )
            return
        # With a vector, there is nothing to keep in registers: it is a sum of elementwise products.
        (b, m, k), (c, j, n), space = left.layout.strides, right.layout.strides, (*shape, inner)
        operands = (
            left.seen_as(space, (b, m, 0, k)),
            right.seen_as(space, (c, 0, n, j)),
            target.seen_as(space, (*target.layout.strides, 0)),
        )
        if addend and addend[0] != target:
            self.calls.append(elementwise(COPY, [addend[0], target]))
        self.calls.append(
            elementwise(Map(Apply("mul", dtype, dtype, (Operand(0), Operand(1)))), operands, adds=bool(addend))
        )

    def _indexed(self, table: Tensor, axis: int, indices: Tensor, rows: Tensor, scatters: bool) -> None:
        """``rows`` are what is read from ``table`` at the indices, or is added to it there."""
        if not table.ndim or not indices.ndim or table.dtype is torch.bool:
            raise Unlowerable("an index has no axis")
        axis, index = axis % table.ndim, self.ref(indices)
        shape = indices.shape if indices.ndim == table.ndim else rows.shape
        if indices.ndim != table.ndim:
            index = index.seen_as(shape, [index.layout.strides[0] * (at == axis) for at in range(table.ndim)])
        whole, part = self.ref(table), self.ref(rows) if scatters else self._target(rows, is_new=True)
        kernel = Indexed(table.shape[axis], whole.layout.strides[axis], scatters)
        whole = whole.seen_as(shape, [stride * (at != axis) for at, stride in enumerate(whole.layout.strides)])
        part = part.seen_as(shape, part.layout.strides)
        self.calls.append(Call(kernel, [part, index, whole] if scatters else [whole, index, part], adds=scatters))

    def _image(self, like: Tensor) -> tuple[Tensor, Ref]:
        """Lay a result out with its channels last."""
        result = like.movedim(1, -1).clone(memory_format=torch.contiguous_format).movedim(-1, 1)
        return result, as_image(self._target(result, is_new=True))

    def _pooled(
        self, like: Sequence[Tensor], data: Tensor, taps: Ints, step: Ints, before: Ints, gap: Ints, ceils: bool
    ) -> list[Tensor] | None:
        if data.ndim != 4 or not data.is_floating_point() or max(taps) > 7 or max(gap) > 1:
            return None
        results, grid = list(map(self._image, like)), grid_of([*taps, *taps][:2], step or taps, before, gap)
        for _, target in results:
            Convolver(self.calls, False).maximum(as_image(self.ref(data)), target, grid)
        return [result for result, _ in results]

    def _convolution(
        self, like: Tensor, data: Tensor, weight: Tensor, bias: Tensor | None, *settings: Any
    ) -> Tensor | None:
        *geometry, is_transposed, _, groups = settings
        if data.ndim > 4 or not data.is_floating_point():
            return None
        result, target = self._image(like)
        operands = (
            as_image(self.ref(data)),
            as_filters(self.ref(weight), groups),
            None if bias is None else self.ref(bias),
        )
        convolver = Convolver(self.calls, weight.requires_grad)
        write = convolver.image_gradient if is_transposed else convolver.forward
        write(*operands, target, grid_of(weight.shape[2:], *geometry))
        return result

    def _convolution_gradients(
        self, like: Any, head: Tensor, data: Tensor, weight: Tensor, *settings: Any
    ) -> list[Any] | None:
        _, *geometry, is_transposed, _, groups, wanted = settings
        if data.ndim > 4:
            return None
        convolver, grid, source = (
            Convolver(self.calls, True),
            grid_of(weight.shape[2:], *geometry),
            as_image(self.ref(head)),
        )
        found: list[Any] = [None] * 3
        if wanted[1]:
            found[1] = like[1].clone(memory_format=torch.contiguous_format)
            image = as_image(self.ref(data))
            sides = (source, image) if is_transposed else (image, source)
            convolver.filter_gradient(*sides, as_filters(self._target(found[1], True), groups), grid)
        if wanted[2]:
            found[2] = like[2]
            self._reduction("sum", head, [0, *range(2, head.ndim)], found[2])
        if wanted[0]:
            found[0], target = self._image(like[0])
            write = convolver.forward if is_transposed else convolver.image_gradient
            write(source, as_filters(self.ref(weight), groups), None, target, grid)
        return found

    def _of_triangle(self, kernel: Solve | Factor, operands: list[Tensor], like: Tensor, is_turned: bool) -> Tensor:
        """Call such a kernel, perhaps on all transposes. It leaves what is not finite to LAPACK."""
        *operands, like = [x.mT if is_turned else x for x in (*operands, like)]
        result = like.clone(memory_format=torch.contiguous_format)
        refs = [self.ref(x).expand((*like.shape[:-2], *x.shape[-2:])) for x in operands]
        target = self._target(result, is_new=True)
        self.calls += [Call(kernel, [*refs, target]), *finite_check(target)]
        return result.mT if is_turned else result

    def _solved(
        self, like: Tensor, matrix: Tensor, given: Tensor, upper: bool, left: bool, unit: bool
    ) -> Tensor | None:
        if matrix.shape[-1] > LARGEST_SIDE:
            return None
        return self._of_triangle(Solve(upper == left, unit), [matrix, given], like, not left)

    def _factored(self, like: Sequence[Tensor], matrix: Tensor, upper: bool, checks: bool) -> list[Tensor] | None:
        if matrix.shape[-1] > LARGEST_SIDE or like[1].any():
            return None
        return [self._of_triangle(Factor(), [matrix], like[0], not upper), like[1]]  # whose zeros are constants


IN_OWN_LAYOUTS: dict[str, Callable[..., Any]] = {
    "convolution": Forms._convolution,
    "convolution_backward": Forms._convolution_gradients,
    "max_pool2d_with_indices": Forms._pooled,
    "linalg_solve_triangular": Forms._solved,
    "linalg_cholesky_ex": Forms._factored,
}
