"""Write the stubs from which editors and type checkers learn what is made at import. Run it by `make stubs`.

A module that only gathers names gets a stub beside it. One with code of its own imports the rest from ``_stubs``.
A function that several namespaces share says ``Operand`` or ``NpArray``; each stub narrows that to its own class.
"""

import ast
import builtins
import functools
import inspect
import sys
import types
import typing
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

import mxnet as mx
from mixtape.core.registry import OPERATORS, AnyOperator
from mxnet._calls import arithmetic, methods, operators
from mxnet.numpy import _methods as numpy_methods

ROOT = Path(__file__).parents[1] / "src" / "mxnet"
HEADER = "# Written by tools/write_stubs.py.\n"
OURS = "mxnet", "mixtape"
Function = Callable[..., Any]

# What a stub may name, by its module.
KNOWN = {
    "NDArray": "mxnet.ndarray.ndarray", "Symbol": "mxnet.symbol.symbol", "ndarray": "mxnet.numpy",
    "_Symbol": "mxnet.numpy._symbol", "Context": "mixtape.core.context", "DTypeLike": "mixtape.core.dtypes",
    **dict.fromkeys(["ArrayLike", "AxesLike", "Number", "Operand", "OperandT", "ShapeLike"], "mxnet._types"),
    "Iterator": "collections.abc", "Sequence": "collections.abc", "Self": "typing", "Any": "typing",
}  # fmt: skip
SHARED_KINDS = "Operand", "NpArray"
SUBMODULES = "contrib", "image", "linalg", "random", "sparse"


def family(package: ModuleType, *names: str) -> list[ModuleType]:
    """List some of a package's modules, and then the package, which refers to what they have described."""
    return [*[getattr(package, name) for name in names], package]


def numpy_family(package: ModuleType) -> list[ModuleType]:
    """List the modules of ``np`` and ``npx`` in a package."""
    return [*family(package.np, "linalg", "random"), *family(package.npx, "image", "random")]


NAMESPACES = {
    "NDArray": family(mx.nd, "op", "_internal", *SUBMODULES),
    "Symbol": family(mx.sym, "op", "_internal", *SUBMODULES),
    "ndarray": [*numpy_family(mx), mx.np.multiarray, *numpy_family(mx.nd)],
    "_Symbol": [*numpy_family(mx.sym), mx.sym.np._symbol],
}

# Members that arrays and symbols each define for themselves.
OPERAND = """
    _is_numpy: ClassVar[bool]
    def __neg__(self) -> Self: ...
    def __pos__(self) -> Self: ...
    def __abs__(self) -> Self: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Self]: ...
    def __getitem__(self, key: Any, /) -> Self: ...
    def as_nd_ndarray(self) -> Operand: ...
    def as_np_ndarray(self) -> Operand: ...
    def astype(self, dtype: DTypeLike, copy: bool = True) -> Self: ...
    def copy(self) -> Self: ...
    def detach(self) -> Self: ...
    def reshape(self, *shape: ShapeLike, **kwargs: object) -> Self: ..."""


@functools.cache
def syntax(module: ModuleType) -> ast.Module:
    """Parse a module."""
    return ast.parse(inspect.getsource(module))


@functools.cache
def definitions(module: ModuleType) -> dict[int, ast.FunctionDef]:
    """Find a module's functions, at any depth, by the line at which their code starts."""
    found = [node for node in ast.walk(syntax(module)) if isinstance(node, ast.FunctionDef)]
    return {(node.decorator_list or [node])[0].lineno: node for node in found}


@functools.cache
def bound_names(module: ModuleType, imported: bool = False) -> set[str]:
    """Name what a module's own statements define, and with ``imported`` what they import by name."""
    names = set()
    for statement in [x for top in syntax(module).body for x in (top.orelse if isinstance(top, ast.If) else [top])]:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.add(statement.name)
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            names |= {alias.asname or alias.name for alias in statement.names if imported}
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            names |= {x.id for x in ast.walk(statement) if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
    return names


@functools.cache
def operators_by_function() -> dict[Function, AnyOperator]:
    """Find the operator behind each function that is made from one."""
    return {operators.function(name): op for name, op in OPERATORS.items()}


def attribute_type(annotation: Any) -> str:
    """Say what a program may pass for an attribute. Text that holds such a value is taken too, but not typed."""
    origin, members = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return attribute_type(members[0])
    if origin in (typing.Union, types.UnionType):
        parts = [part for x in members if x is not type(None) for part in attribute_type(x).split(" | ")]
        return " | ".join(dict.fromkeys(parts))
    if origin is typing.Literal:
        return " | ".join(dict.fromkeys(type(member).__name__ for member in members))
    if origin is tuple:
        by_member = {int: "ShapeLike", float: "Number | Sequence[Number]", int | None: "int | Sequence[int | None]"}
        return by_member.get(members[0], "object")
    plain = {bool: "bool | int", int: "int", float: "Number", str: "str", torch.dtype: "DTypeLike"}
    return plain.get(annotation, "object")


def gives_several(op: AnyOperator) -> bool:
    """Tell whether an operator gives a list, when its attributes have their defaults."""
    outputs = op.options.get("outputs")
    if callable(outputs) and op.name.lower().endswith(("split", "split_v2", "multicast")):
        return True
    try:
        return len(op.output_names({})) > 1
    except AttributeError:  # a required attribute is the count, or describes an operator of the user's
        return not op.calls_python


def literal(value: Any) -> ast.expr:
    """Write a default, or ``...`` if it has no literal."""
    try:
        return ast.parse(repr(ast.literal_eval(repr(value))), mode="eval").body
    except (ValueError, SyntaxError):
        return ast.Constant(...)


def of_operator(op: AnyOperator, function: Function, kind: str) -> ast.FunctionDef:
    """Declare an operator's function."""
    on_symbols, parts = kind.endswith("Symbol"), []
    others = {"out": "Operand | Sequence[Operand] | None", "name": "str | None", "ctx": "Context | str | None"}
    for position, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if parameter.kind is parameter.KEYWORD_ONLY and not any(part[0] == "*" for part in parts):
            parts.append("*")
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            parts.append("*args: Operand" if name == "args" else "**kwargs: object")
        elif name in op.parameters:  # a symbol makes variables of the inputs that it lacks
            is_required = position < op.required_inputs and not on_symbols
            parts.append(f"{name}: Operand" + ("" if is_required else " | None = None"))
        else:
            accepted = f"{attribute_type(op.attributes[name].annotation)} | None" if name in op.attributes else None
            parts.append(f"{name}: {accepted or others[name]} = {ast.unparse(literal(parameter.default))}")
    result = "list[Operand]" if gives_several(op) and kind != "Symbol" else "Operand"
    return parsed(f"def _({', '.join(parts)}) -> {result}: ...")


def parsed(text: str) -> Any:
    """Parse one statement."""
    return ast.parse(text).body[0]


def wrappers(function: Function) -> list[Function]:
    """List a function, and those of ours that it wraps."""
    inner = getattr(function, "__wrapped__", None)
    return [function, *(wrappers(inner) if inner and inner.__module__.startswith(OURS) else ())]


def is_readable(function: Function, kind: str) -> bool:
    """Tell whether a function's own source already says all that its stub would."""
    if hasattr(function, "__wrapped__") or function.__code__.co_qualname != function.__name__:
        return False
    node = definitions(sys.modules[function.__module__])[function.__code__.co_firstlineno]
    results = {x.id for x in ast.walk(node.returns or ast.Pass()) if isinstance(x, ast.Name)}
    return "Operand" not in results and ("NpArray" not in results or kind == "ndarray")


class Stub:
    """One file, with the imports that its annotations need. ``taken`` are the names that it defines."""

    def __init__(self, taken: Iterable[str], prelude: str = "") -> None:
        self.taken, self.prelude = set(taken), prelude
        self.lines: list[str] = []
        self._aliases: dict[tuple[str, str], str] = {}

    def imported(self, module: str, name: str) -> str:
        """Import a name for the stub's own use, and return what it is called there."""
        if (module, name) not in self._aliases:
            alias = name
            while alias in self.taken:
                alias = f"_{alias}"
            self.taken.add(alias)
            self._aliases[module, name] = alias
        return self._aliases[module, name]

    def export(self, module: str, known_as: str, name: str) -> None:
        """Offer what another module has."""
        same = f"from {module} import {name} as {name}"
        self.lines.append(same if known_as == name else f"{name} = {self.imported(module, known_as)}")

    def _resolved(self, name: str, kind: str, home: ModuleType | None) -> str:
        name = kind if name in SHARED_KINDS else name
        if home and name not in KNOWN and name in bound_names(home, True):
            return self.imported(home.__name__, name)
        if hasattr(builtins, name):
            return self.imported("builtins", name) if name in self.taken else name
        return self.imported(KNOWN[name], name)

    def declare(self, name: str, function: Function, kind: str, result: str = "", first: str = "") -> str:
        """Write a function's line. ``first`` is "self" for a method, and "generic" for a member of ``F``."""
        *outer, source = wrappers(function)
        op, home = operators_by_function().get(source), sys.modules[source.__globals__["__name__"]]
        if op:
            node, home = of_operator(op, source, kind), None
        else:
            node = parsed(ast.unparse(definitions(home)[source.__code__.co_firstlineno]))
            node.args.defaults = list(map(literal, source.__defaults__ or ()))
            defaults = source.__kwdefaults__ or {}
            node.args.kw_defaults = [
                literal(defaults[x.arg]) if x.arg in defaults else None for x in node.args.kwonlyargs
            ]
        arguments = node.args
        if any(wrapper.__code__.co_name != "on_symbols" for wrapper in outer):  # they take other names and orders too
            arguments.kwarg = arguments.kwarg or ast.arg("kwargs", ast.Name("object"))
        if any(wrapper.__code__.co_name == "adapted" for wrapper in outer):
            for argument in arguments.args:
                argument.annotation = ast.Name("object")
            arguments.defaults = [ast.Constant(...)] * len(arguments.args)

        for argument in [x for x in ast.walk(arguments) if isinstance(x, ast.arg) and x.annotation]:
            if ast.unparse(argument.annotation) == "Any":  # which only a body needs
                argument.annotation = ast.Name("object")

        positional = arguments.posonlyargs or arguments.args
        lead = positional[0] if positional else arguments.vararg
        if first == "generic" and lead and lead.annotation and ast.unparse(lead.annotation) == "Operand":
            lead.annotation, result = ast.Name("OperandT"), "OperandT"
        if first == "self":
            del positional[:1]
            arguments.defaults = arguments.defaults[max(len(arguments.defaults) - len(arguments.args), 0) :]
        for part, shared in ((arguments, kind), (node.returns, result or kind)):
            for found in [x for x in ast.walk(part) if isinstance(x, ast.Name)]:
                is_own = first == "self" and found.id == "OperandT"
                found.id = self._resolved(shared if is_own else found.id, shared, home)
        if first:
            positional.insert(0, ast.arg("self"))
        head = f"def {name}({ast.unparse(arguments)}) -> {ast.unparse(node.returns)}:"
        if first == "generic" or result == "NDArray":  # a further copy of each docstring would double the stubs
            return f"{head} ..."
        doc = (inspect.getdoc(function) or "").replace("\\", "\\\\").replace('"""', "'''")
        doc += " " * doc.endswith('"')
        return f'{head} """{doc}"""'

    def text(self) -> str:
        """Return the file's content."""
        by_module = defaultdict(list)
        for (module, name), alias in sorted(self._aliases.items()):
            by_module[module].append(name if alias == name else f"{name} as {alias}")
        imports = [f"from {module} import {', '.join(names)}" for module, names in by_module.items()]
        return HEADER + self.prelude + "\n".join([*imports, *self.lines]) + "\n"


def has_code(module: ModuleType) -> bool:
    """Tell whether a module defines functions or classes, which a stub beside it would hide."""
    return any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in syntax(module).body)


def offered(module: ModuleType) -> dict[str, Any]:
    """Collect a namespace's members, without what it, or the module that it mirrors, imports for its own use."""
    source = sys.modules.get(module.__name__.replace(".ndarray.", ".").replace(".symbol.", "."), module)
    listed = getattr(source, "__all__", None) if "numpy" in module.__name__ else None
    private = ("_internal", "_Symbol", "_symbol", "_DTYPE_MX_TO_NP", "_DTYPE_NP_TO_MX", "_STORAGE_TYPE_STR_TO_ID")

    def is_offered(name: str, value: Any) -> bool:
        if name[0] == "_":
            return name in private or (module.__name__.endswith("_internal") and name[1] != "_" and name != "_fill")
        home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
        return name in listed if listed else home.startswith(OURS)

    return {name: value for name, value in sorted(vars(module).items()) if is_offered(name, value)}


def is_unseen(module: ModuleType, name: str, value: Any) -> bool:
    """Tell whether a module's source lacks a member, or only assigns a function that a factory made."""
    is_made = inspect.isfunction(value) and "<locals>" in wrappers(value)[-1].__code__.co_qualname
    return name not in bound_names(module, True) or (is_made and name in bound_names(module))


def origin(name: str, value: Any) -> tuple[str, str]:
    """Find the module and the name under which something can be read in the source."""
    if inspect.ismodule(value):
        package, _, last = value.__name__.rpartition(".")
        return package, last
    if str(getattr(value, "__module__", "")).startswith(OURS):
        return value.__module__, value.__name__
    homes = mx.np.multiarray.utils, mx.nd.ndarray
    return next(home.__name__ for home in homes if name in bound_names(home)), name


def namespace_stubs() -> dict[Path, str]:
    """Describe each function once for each class of results, and elsewhere refer to that."""
    files = {}
    for kind, modules in NAMESPACES.items():
        described: dict[Function, tuple[str, str]] = {}
        for module in modules:
            members, here = offered(module), module.__name__
            path = Path(inspect.getfile(module)).with_suffix(".pyi")
            if has_code(module):
                members = {name: value for name, value in members.items() if is_unseen(module, name, value)}
                here = f"mxnet._stubs.{here.removeprefix('mxnet.').replace('.', '_')}"
                path = ROOT / "_stubs" / f"{here.rpartition('.')[2]}.pyi"
            stub = Stub(members)
            for name, value in members.items():
                if not inspect.isfunction(value):
                    stub.export(*origin(name, value), name)
                    continue
                shared = value.__wrapped__ if value.__code__.co_name == "on_symbols" else value
                if name[0] == "_":  # a private operator is only named
                    op, results = operators_by_function().get(shared), stub.imported(KNOWN[kind], kind)
                    results = f"list[{results}]" if op and gives_several(op) and kind != "Symbol" else results
                    stub.lines.append(f"{name}: {stub.imported('collections.abc', 'Callable')}[..., {results}]")
                elif is_readable(shared, kind):
                    stub.export(*origin(name, shared), name)
                elif described.setdefault(shared, (here, name))[0] == here:
                    stub.lines.append(stub.declare(name, shared, kind))
                else:
                    stub.export(*described[shared], name)
            if members:
                files[path] = stub.text()
    return files


def python_operators(binary: Iterable[str], reflected: Iterable[str], other: str, result: str) -> list[str]:
    """Declare ``+``, ``<`` and the like."""
    names = [*binary, *[f"r{name}" for name in reflected]]
    results = {name: f"tuple[{result}, {result}]" if "divmod" in name else result for name in names}
    return [f"    def __{name}__(self, other: {other}, /) -> {results[name]}: ..." for name in names]


def operand_stub() -> str:
    """Describe the methods that are made from tables: of all operands, of sparse arrays, and with NumPy's semantics."""
    fluent = {name: operators.function(name) for name in methods.FLUENT if name != "reshape"}
    fluent["split_v2"] = mx.nd.split_v2
    numpy = {name: numpy_methods.FUNCTIONS[name] for name in sorted(numpy_methods.FLUENT)}
    prelude = '# mypy: disable-error-code="override, misc"\nfrom typing import ClassVar\n'
    stub = Stub([*fluent, *numpy], prelude)
    for name in ("Any", "ArrayLike", "DTypeLike", "Iterator", "NDArray", "Number", "Self", "ShapeLike"):
        stub.imported(KNOWN[name], name)
    stub._aliases[KNOWN["Operand"], "Operand"] = "Operand"

    def members(functions: dict[str, Function], result: str) -> list[str]:
        return [
            f"    {stub.declare(name, function, 'Operand', result, 'self')}" for name, function in functions.items()
        ]

    tables = [*arithmetic.ARITHMETIC, *arithmetic.COMPARISONS], arithmetic.ARITHMETIC, "Operand | Number"
    stub.lines += ["class Operand:" + OPERAND, *python_operators(*tables, "Self"), *members(fluent, "Self")]
    stub.lines += ["class SparseMethods(NDArray):", *python_operators(*tables, "NDArray"), *members(fluent, "NDArray")]
    stub.lines += [f"    def __i{name}__(self, other: Operand | Number, /) -> Self: ..." for name in tables[1]]
    tables = [*numpy_methods.ARITHMETIC, *numpy_methods.COMPARISONS], numpy_methods.ARITHMETIC, "ArrayLike"
    stub.lines += ["class NumpyOperand(Operand):", "    def __invert__(self) -> Self: ..."]
    stub.lines += [*python_operators(*tables, "Self"), *members(numpy, "Self")]
    del stub._aliases[KNOWN["Operand"], "Operand"]
    return stub.text()


def f_stub() -> str:
    """Describe ``F``: what ``mx.nd`` and ``mx.sym`` both have."""
    pending = [("Namespace", mx.nd, mx.sym)]
    stub = Stub(name for module in NAMESPACES["Symbol"] + NAMESPACES["_Symbol"] for name in vars(module))
    for title, arrays, symbols in pending:
        stub.lines.append(f"class {title}({stub.imported('types', 'ModuleType')}):")
        for name, value in offered(symbols).items():
            if not hasattr(arrays, name) or name in ("op", "numpy", "numpy_extension") or name[0] == "_":
                continue
            if inspect.ismodule(value) and any(value in modules for modules in NAMESPACES.values()):
                pending.append((f"_{title.lstrip('_')}_{name}", getattr(arrays, name), value))
                stub.lines.append(f"    {name}: {pending[-1][0]}")
            elif inspect.isfunction(value):
                stub.lines.append(f"    {stub.declare(name, value, 'Operand', first='generic')}")
            elif not inspect.ismodule(value):
                stub.lines.append(f"    {name} = {stub.imported(*origin(name, value))}")
        # A module's own catch-all would let any name pass.
        stub.lines.append("    __getattr__: None  # type: ignore[assignment, misc]")
    return stub.text()


def stubs() -> dict[Path, str]:
    """Return the text of each file."""
    own = {"__init__": HEADER, "operand": operand_stub(), "namespace": f_stub()}
    return namespace_stubs() | {ROOT / "_stubs" / f"{name}.pyi": text for name, text in own.items()}


if __name__ == "__main__":
    files = stubs()
    for stale in ROOT.rglob("*.pyi"):
        stale.unlink()
    for path, text in files.items():
        path.write_text(text, "utf-8", newline="\n")
