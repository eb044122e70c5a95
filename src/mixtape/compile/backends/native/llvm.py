"""Writing LLVM's text form, in vectors with Python's operators, and compiling it for this processor.

Only numbers and names of our own are ever written.
"""

from __future__ import annotations

import os
import struct
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import torch

from mixtape.compile.backends.native.instructions import Unlowerable
from mixtape.core.locks import new_lock
from mixtape.system.memory import release_code

TYPES = {torch.float32: "float", torch.float64: "double", torch.int64: "i64", torch.int32: "i32", torch.bool: "i1"}
TYPES |= {torch.uint8: "i8"}
_SUFFIXES = TYPES | {torch.float32: "f32", torch.float64: "f64"}
_FLUSH_TO_ZERO = 1 << 15
_compiling = new_lock()
if hasattr(os, "register_at_fork"):  # llvmlite has a lock of its own, which a child could never take
    os.register_at_fork(
        before=_compiling.acquire, after_in_parent=_compiling.release, after_in_child=_compiling.release
    )


class Processor(NamedTuple):
    """What code is written for."""

    name: str
    features: str
    vector_bytes: int
    registers: int
    is_x86: bool = True


@cache
def processor() -> Processor:
    """Describe this processor, as far as PyTorch uses it: ``ATEN_CPU_CAPABILITY`` holds both back."""
    # Much of these libraries' code runs only as they are loaded. PyTorch's goes first, to make room for LLVM's.
    for library in ("libtorch_cpu", "libtorch_python"):
        release_code(library)
    from llvmlite import binding

    release_code("libllvmlite")
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    name, features = binding.get_host_cpu_name(), binding.get_host_cpu_features()
    if not binding.get_process_triple().startswith("x86"):
        return Processor(name, features.flatten(), 16, 32, is_x86=False)
    capability = torch.backends.cpu.get_cpu_capability()
    if capability == "AVX512":
        return Processor(name, features.flatten(), 64, 32)
    if capability == "AVX2":
        return (
            Processor("x86-64-v3", "", 32, 16)
            if features.get("avx512f")
            else Processor(name, features.flatten(), 32, 16)
        )
    return Processor("x86-64", "", 16, 16)


def lanes(dtype: torch.dtype) -> int:
    """Count the elements of one register."""
    return processor().vector_bytes // max(dtype.itemsize, 4)


class Library:
    """Machine code, which is freed with this object. ``symbols`` has the addresses of what it only declares."""

    def __init__(self, text: str, symbols: Mapping[str, int] = {}) -> None:
        from llvmlite import binding

        self._addresses: dict[str, int] = {}
        with _compiling:
            cpu, target = processor(), binding.Target.from_triple(binding.get_process_triple())
            machine = target.create_target_machine(cpu.name, cpu.features, opt=2, jit=True)
            for name, address in symbols.items():
                binding.add_symbol(name, address)
            context = binding.create_context()  # which would otherwise keep every type and constant
            self._engine = binding.create_mcjit_compiler(binding.parse_assembly(text, context), machine)
            self._engine.finalize_object()
            weakref.finalize(self, _free, self._engine, context).atexit = False
            release_code("libllvmlite")  # some 35 MB

    @classmethod
    def of(cls, functions: Sequence[Function], text: str = "", symbols: Mapping[str, int] = {}) -> Library:
        """Compile kernels, and any ``text`` that calls them."""
        declarations = sorted({line for function in functions for line in function.declarations})
        return cls("\n".join([text, *declarations, *[function.text() for function in functions]]), symbols)

    def address(self, name: str) -> int:
        """Find a function."""
        if name not in self._addresses:
            with _compiling:
                self._addresses[name] = self._engine.get_function_address(name)
        return self._addresses[name]


def _free(*owners: Any) -> None:
    with _compiling:
        for owner in owners:
            owner.close()


def _literal(value: float, dtype: torch.dtype) -> str:
    if dtype is torch.bool:
        return "true" if value else "false"
    if not dtype.is_floating_point:
        bits = 8 * dtype.itemsize
        return str((int(value) + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1))
    rounded = torch.tensor(float(value), dtype=torch.float64).to(dtype).item()
    return f"0x{struct.pack('>d', rounded).hex()}"


def _operator(
    for_floats: str | None, for_integers: str | None, swapped: bool = False
) -> Callable[[Vector, Vector | float], Vector]:
    def apply(self: Vector, other: Vector | float) -> Vector:
        other = self.like(other)
        name = for_floats if self.dtype.is_floating_point else for_integers
        is_test, is_logic = "cmp" in (name or ""), name in ("and", "or", "xor")
        if name is None or (self.dtype is torch.bool and not (is_test or is_logic)):
            raise Unlowerable(f"there is no such formula for {self.dtype}")
        if self.dtype in (torch.bool, torch.uint8):
            name = name.replace("cmp s", "cmp u")
        left, right = (other, self) if swapped else (self, other)
        return self.made(f"{name} {left} , {right.name}", torch.bool if is_test else self.dtype)

    return apply


class Vector:
    """A value of ``width`` elements. ``constant`` is their number, if it is known."""

    def __init__(self, function: Function, name: str, dtype: torch.dtype, width: int) -> None:
        self.function, self.name, self.dtype, self.width = function, name, dtype, width
        self.constant: float | None = None
        self._truth: Vector | None = None  # the booleans that it was converted from

    @property
    def type(self) -> str:
        return f"<{self.width} x {TYPES[self.dtype]}>"

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    def made(self, text: str, dtype: torch.dtype | None = None) -> Vector:
        """Add an instruction whose result is as wide as this."""
        return Vector(self.function, self.function.line(text), dtype or self.dtype, self.width)

    def like(self, value: Vector | float) -> Vector:
        """Make a number a vector of this type."""
        return value if isinstance(value, Vector) else self.function.number(value, self.dtype, self.width)

    __add__ = __radd__ = _operator("fadd", "add")
    __mul__ = __rmul__ = _operator("fmul", "mul")
    __sub__, __rsub__ = _operator("fsub", "sub"), _operator("fsub", "sub", swapped=True)
    __truediv__, __rtruediv__ = _operator("fdiv", None), _operator("fdiv", None, swapped=True)
    __and__, __or__, __xor__ = _operator(None, "and"), _operator(None, "or"), _operator(None, "xor")
    __lshift__, __rshift__ = _operator(None, "shl"), _operator(None, "ashr")
    __lt__, __le__ = _operator("fcmp olt", "icmp slt"), _operator("fcmp ole", "icmp sle")
    __gt__, __ge__ = _operator("fcmp ogt", "icmp sgt"), _operator("fcmp oge", "icmp sge")
    eq, ne = _operator("fcmp oeq", "icmp eq"), _operator("fcmp une", "icmp ne")

    def __neg__(self) -> Vector:
        return self.made(f"fneg {self}") if self.dtype.is_floating_point else 0 - self

    def __invert__(self) -> Vector:
        return self ^ -1

    def truth(self) -> Vector:
        """Tell which elements are not zero."""
        return self if self.dtype is torch.bool else self._truth or self.ne(0)

    def choose(self, yes: Vector | float, no: Vector | float) -> Vector:
        """Take ``yes`` where this is true, and ``no`` elsewhere. One of them is a vector."""
        model = yes if isinstance(yes, Vector) else no
        assert isinstance(model, Vector)
        return model.made(f"select {self.truth()}, {model.like(yes)}, {model.like(no)}")

    def to(self, dtype: torch.dtype) -> Vector:
        """Convert, as a cast in C does."""
        if dtype is self.dtype:
            return self
        if dtype is torch.bool:
            return self.truth()
        unsigned, widens = self.dtype in (torch.bool, torch.uint8), dtype.itemsize > self.dtype.itemsize
        if self.dtype is torch.bool:
            result = self.choose(self.function.number(1, dtype, self.width), 0)
            result._truth = self
            return result
        if self.dtype.is_floating_point and dtype is torch.uint8:
            return self.to(torch.int64).to(dtype)
        if dtype.is_floating_point:
            how = (
                ("fpext" if widens else "fptrunc")
                if self.dtype.is_floating_point
                else "uitofp"
                if unsigned
                else "sitofp"
            )
        else:
            how = (
                "fptosi" if self.dtype.is_floating_point else "trunc" if not widens else "zext" if unsigned else "sext"
            )
        result = self.made(f"{how} {self} to <{self.width} x {TYPES[dtype]}>", dtype)
        return result.made(f"freeze {result}") if how == "fptosi" else result  # whatever a NaN gives, it is a number

    def bits_as(self, dtype: torch.dtype) -> Vector:
        """See the same bits as another type."""
        return self.made(f"bitcast {self} to <{self.width} x {TYPES[dtype]}>", dtype)

    def call(self, intrinsic: str, *others: Vector | float) -> Vector:
        """Apply one of LLVM's functions of floats."""
        if not self.dtype.is_floating_point:
            raise Unlowerable(f"there is no {intrinsic} for {self.dtype}")
        name = f"llvm.{intrinsic}.v{self.width}{_SUFFIXES[self.dtype]}"
        return self.made(self.function.call(self.type, name, [self, *map(self.like, others)]))

    def in_libm(self, name: str, *others: Vector) -> Vector:
        """Apply a function of the C library to each element."""
        if not self.dtype.is_floating_point:
            raise Unlowerable(f"there is no {name} for {self.dtype}")
        name, scalar = name + "f" * (self.dtype is torch.float32), TYPES[self.dtype]
        results = [
            self.function.line(self.function.call(scalar, name, [f"{scalar} {x.element(at)}" for x in (self, *others)]))
            for at in range(self.width)
        ]
        return self.function.joined(results, self.dtype)

    def element(self, position: int) -> str:
        """Take one element out, as a scalar."""
        return self.function.line(f"extractelement {self}, i64 {position}")

    def part(self, positions: Iterable[int], other: Vector | None = None) -> Vector:
        """Pick elements, of this and then of ``other``."""
        chosen = [f"i32 {position}" for position in positions]
        text = f"shufflevector {self}, {other or f'{self.type} poison'}, <{len(chosen)} x i32> <{', '.join(chosen)}>"
        return Vector(self.function, self.function.line(text), self.dtype, len(chosen))


class Pointer(NamedTuple):
    """Where elements of one type are."""

    function: Function
    name: str
    dtype: torch.dtype

    @property
    def _element(self) -> str:
        return "i8" if self.dtype is torch.bool else TYPES[self.dtype]

    def at(self, index: str | int, stride: int = 1) -> Pointer:
        """Move on by ``index * stride`` elements."""
        if not stride or index == 0:
            return self
        count = index * stride if isinstance(index, int) else self.function.line(f"mul nsw i64 {index}, {stride}")
        name = self.function.line(f"getelementptr {self._element}, ptr {self.name}, i64 {count}")
        # Hidden from LLVM, which would otherwise weigh every address made of it, and take most of its time for that.
        return self._replace(name=name if isinstance(index, int) else self.function.line(f"freeze ptr {name}"))

    def load(self, width: int, stride: int = 1) -> Vector:
        """Read ``width`` elements that are ``stride`` apart."""
        f, dtype = self.function, torch.uint8 if self.dtype is torch.bool else self.dtype
        if stride == 1 or width == 1:
            value = Vector(f, f.line(f"load <{width} x {self._element}>, ptr {self.name}, align 1"), dtype, width)
        elif not stride:
            value = f.joined([f.line(f"load {self._element}, ptr {self.name}")], dtype).part([0] * width)
        else:
            value = f.joined(
                [f.line(f"load {self._element}, ptr {self.at(i, stride).name}") for i in range(width)], dtype
            )
        return value.to(self.dtype)

    def prefetch(self, is_soon: bool = True) -> None:
        """Have a line fetched: to the first cache, or else to the second. The address need not be valid."""
        arguments = [f"ptr {self.name}", "i32 0", f"i32 {2 + is_soon}", "i32 1"]
        self.function.say(self.function.call("void", "llvm.prefetch.p0", arguments))

    def store(self, value: Vector, stride: int = 1) -> None:
        """Write elements ``stride`` apart."""
        value = value.to(self.dtype).to(torch.uint8 if self.dtype is torch.bool else self.dtype)
        if stride == 1 or value.width == 1:
            return self.function.say(f"store {value}, ptr {self.name}, align 1")
        for position in range(value.width):
            self.function.say(f"store {self._element} {value.element(position)}, ptr {self.at(position, stride).name}")


Carried = Sequence[Vector]


class Function:
    """A kernel in the making: ``i64 (ptr bases, ptr row, i64 first, i64 last)``.

    Its row of the table holds its address, its number of tasks, and a base and an offset for each operand. It does the
    tasks from ``first`` up to ``last``, and returns the length of its row, or 0 if the call has failed. Only one that
    ``is_shared`` among threads is cut into tasks.
    """

    def __init__(self, name: str, types: Sequence[torch.dtype], is_shared: bool = False) -> None:
        self.declarations: set[str] = set()
        self.tasks, self.is_shared = 1, is_shared
        self._lines = [
            f'define i64 @{name}(ptr %bases, ptr %row, i64 %first, i64 %last) nounwind "prefer-vector-width"="512" {{',
            "entry:",
        ]
        self._count, self._block = 0, "entry"
        self.operands = [Pointer(self, self._operand(position), dtype) for position, dtype in enumerate(types)]

    def _operand(self, position: int) -> str:
        base, offset = (
            self.line(f"load i64, ptr {self.line(f'getelementptr i64, ptr %row, i64 {2 * position + at}')}")
            for at in (2, 3)
        )
        start = self.line(f"load ptr, ptr {self.line(f'getelementptr i64, ptr %bases, i64 {base}')}")
        return self.line(f"getelementptr i8, ptr {start}, i64 {offset}")

    def text(self) -> str:
        return "\n".join(
            [
                *self._lines,
                f"ret i64 {2 + 2 * len(self.operands)}",
                "failed:",
                "store i64 3, ptr %bases",
                "ret i64 0",
                "}",
            ]
        )

    def say(self, text: str) -> None:
        """Add an instruction with no result."""
        self._lines.append(text)

    def line(self, text: str) -> str:
        """Add an instruction, and return the name of its result."""
        name = f"%{self._label()}"
        self._lines.append(f"{name} = {text}")
        return name

    def _label(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def _begin(self, label: str) -> None:
        self._block = label
        self._lines.append(f"{label}:")

    def call(self, result: str, name: str, arguments: Sequence[Vector | str]) -> str:
        """Declare a function, and return the text of a call."""
        types = [x.rsplit(" ", 1)[0] if isinstance(x, str) else x.type for x in arguments]
        self.declarations.add(f"declare {result} @{name}({', '.join(types)})")
        return f"call {result} @{name}({', '.join(map(str, arguments))})"

    def number(self, value: float, dtype: torch.dtype, width: int) -> Vector:
        vector = Vector(self, f"splat ({TYPES[dtype]} {_literal(value, dtype)})", dtype, width)
        vector.constant = value
        return vector

    def joined(self, scalars: Sequence[str], dtype: torch.dtype) -> Vector:
        """Make a vector of scalars."""
        vector = Vector(self, "poison", dtype, len(scalars))
        for position, scalar in enumerate(scalars):
            vector = vector.made(f"insertelement {vector}, {TYPES[dtype]} {scalar}, i64 {position}")
        return vector

    @contextmanager
    def without_subnormals(self) -> Iterator[None]:
        """Have results that are too small for a normal number be zero, on x86, where they take 100 times as long."""
        if not processor().is_x86:
            yield
            return
        old, new = self.line("alloca i32"), self.line("alloca i32")
        self.say(self.call("void", "llvm.x86.sse.stmxcsr", [f"ptr {old}"]))
        flags = self.line(f"or i32 {self.line(f'load i32, ptr {old}')}, {_FLUSH_TO_ZERO}")
        self.say(f"store i32 {flags}, ptr {new}")
        self.say(self.call("void", "llvm.x86.sse.ldmxcsr", [f"ptr {new}"]))
        yield
        self.say(self.call("void", "llvm.x86.sse.ldmxcsr", [f"ptr {old}"]))

    def require(self, condition: Vector) -> None:
        """Fail the call unless one boolean is true."""
        onward = self._label()
        self.say(f"br i1 {condition.element(0)}, label %{onward}, label %failed")
        self._begin(onward)

    def loop(
        self,
        start: int | str,
        stop: int | str,
        body: Callable[[str | int, Carried], Carried | None],
        carried: Carried = (),
    ) -> Carried:
        """Write ``for index in range(start, stop): carried = body(index, carried)``. One of tasks may be empty."""
        if isinstance(start, int) and isinstance(stop, int) and stop - start <= 1:
            return carried if stop <= start else body(start, carried) or ()
        before, head, after, index = self._block, self._label(), self._label(), f"%{self._label()}"
        runs = self.line(f"icmp slt i64 {start}, {stop}") if isinstance(start, str) else "true"
        self.say(f"br label %{head}" if runs == "true" else f"br i1 {runs}, label %{head}, label %{after}")
        self._begin(head)
        place, current = len(self._lines), [Vector(self, f"%{self._label()}", x.dtype, x.width) for x in carried]
        self._lines.append("")
        updated = body(index, current) or ()
        following = self.line(f"add nuw nsw i64 {index}, 1")
        phis = [f"{index} = phi i64 [{start}, %{before}], [{following}, %{self._block}]"]
        phis += [
            f"{x.name} = phi {x.type} [{a.name}, %{before}], [{b.name}, %{self._block}]"
            for x, a, b in zip(current, carried, updated)
        ]
        self._lines[place] = "\n".join(phis)
        self.say(f"br i1 {self.line(f'icmp slt i64 {following}, {stop}')}, label %{head}, label %{after}")
        self._begin(after)
        return updated

    def bounded(self, which: str, first: int | str, second: int | str) -> str:
        """Take the ``min`` or the ``max`` of two indices."""
        return self.line(self.call("i64", f"llvm.s{which}.i64", [f"i64 {first}", f"i64 {second}"]))

    def tiles(
        self, size: int, tile: int, body: Callable[[str | int, int], object], numbers: tuple[str, str] | None = None
    ) -> None:
        """Write ``body(number, length)`` for a range's tiles, or those within ``numbers``. The last may be short."""
        whole, rest = divmod(size, tile)

        def of_length(length: int, number: int | None = None) -> Callable[[str | int, Carried], None]:
            def run(index: str | int, carried: Carried) -> None:
                body(index if number is None else number, length)

            return run

        if numbers is None:
            self.loop(0, whole, of_length(tile))
            self.loop(whole, whole + bool(rest), of_length(rest))
            return
        self.loop(self.bounded("max", numbers[0], 0), self.bounded("min", numbers[1], whole), of_length(tile))
        if rest:
            self.loop(
                self.line(f"add i64 0, {whole}"), self.bounded("min", numbers[1], whole + 1), of_length(rest, whole)
            )
