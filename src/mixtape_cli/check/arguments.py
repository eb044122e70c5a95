"""The keywords that a function, a class or an operator takes. Where that cannot be told, any will do."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple, Unpack

from mixtape.core.errors import MXNetError, suggestion
from mixtape.core.registry import OPERATORS, AnyOperator
from mixtape.formats.symbol_json import as_note
from mixtape_cli.check import names
from mxnet._calls import shortcuts
from mxnet.ndarray.utils import Placing


class Keywords(NamedTuple):
    """Names that are taken, and the operator that gets the rest, if there is one."""

    known: frozenset[str]
    op: AnyOperator | None = None

    def joined(self, rest: "Keywords | None") -> "Keywords | None":
        return rest and Keywords(self.known | rest.known, rest.op)


class Complaint(NamedTuple):
    """What is wrong with a keyword, and whether the call goes on in spite of it."""

    keyword: ast.keyword
    text: str
    harmless: bool = False


def _of_operator(op: AnyOperator) -> Keywords | None:
    placed = ("ctx", "device") if op.takes_device or op.options.get("takes_ctx") else ()
    known = *op.attributes, *op.parameters, *op.options.get("idle", ()), op.count or "out", "out", "name", "attr"
    return None if op.calls_python else Keywords(frozenset((*known, *placed)), op)


def _forwarding_call(function: Callable[..., object], name: str) -> ast.Call | None:
    """Find the call that gets a function's ``**name``, spread out or whole, if nothing else reads that."""
    with suppress(OSError, TypeError, SyntaxError):
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
        uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        given = {x: [each.value for each in x.keywords if not each.arg] or x.args[-1:] for x in calls}
        return next((call for call, values in given.items() if uses and values == uses), None)
    return None


@cache
def _of_function(function: Hashable, bases: tuple[type, ...] = ()) -> Keywords | None:
    """Follow wrappers, and keywords that are only handed on: to an operator, a function or the ``bases``."""
    if not inspect.isfunction(function):
        return None
    held = dict(zip(function.__code__.co_freevars, [cell.cell_contents for cell in function.__closure__ or ()]))
    if function.__globals__ is vars(shortcuts):
        return _of_operator(held["op"]) if "op" in held else _of_function(held["general"])
    code = inspect.getargs(function.__code__)
    own = Keywords(frozenset((*code.args, *held.get("new_names", ()))))  # the latter is ``renamed``'s
    if code.varkw is None:
        return own
    if hasattr(function, "__wrapped__"):
        return own.joined(_of_function(function.__wrapped__, bases))
    if {"defaults", "other_names"} <= held.keys():  # a built-in optimizer's constructor
        return Keywords(frozenset((*held["defaults"](), *held["other_names"], *function.__globals__["_SHARED"])))
    match _forwarding_call(function, code.varkw):
        case ast.Call(ast.Name("_draw"), [ast.Constant(str(kind)), *_]):
            return own.joined(_of_operator(OPERATORS[f"_random_{kind}"]))
        case ast.Call(_, [*_, ast.Name(code.varkw)]):
            pass  # whoever gets the dict may read anything from it
        case ast.Call(ast.Name("call"), [ast.Name(variable), *_]) if str(held.get(variable)) in OPERATORS:
            return own.joined(_of_operator(OPERATORS[held[variable]]))
        case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__")):
            return own.joined(_of_class(bases))
        case ast.Call(ast.Name("call" | "call_as"), [ast.Constant(str(name)), *_]) if name in OPERATORS:
            return own.joined(_of_operator(OPERATORS[name]))
        case ast.Call(ast.Name(name)) if name not in (*function.__code__.co_varnames, *held, function.__name__):
            return own.joined(_of(function.__globals__.get(name)))
    if function.__annotations__.get(code.varkw) == Unpack[Placing]:
        return own.joined(_of_operator(OPERATORS["_zeros"]))
    return None


def _of_class(bases: Sequence[type]) -> Keywords | None:
    at = next((at for at, kind in enumerate(bases) if "__init__" in vars(kind)), None)
    if at is None or bases[at] is object:
        return None if at is None else Keywords(frozenset())
    return _of_function(vars(bases[at])["__init__"], tuple(bases[at + 1 :]))


def _of(target: object) -> Keywords | None:
    if not inspect.isclass(target):
        return _of_function(getattr(target, "__func__", target)) if inspect.isroutine(target) else None
    is_usual = not any("__new__" in vars(kind) for kind in target.__mro__[:-1])
    return _of_class(target.__mro__) if is_usual and type(target).__call__ is type.__call__ else None


def _unknown(keyword: ast.keyword, known: frozenset[str], harmless: bool = False) -> Complaint:
    ending = ", and ignores it" * harmless
    return Complaint(
        keyword, f"has no argument {keyword.arg!r}{ending}.{suggestion(str(keyword.arg), known)}", harmless
    )


def _complaint(keyword: ast.keyword, taken: Keywords | None) -> Complaint | None:
    name, value = str(keyword.arg), keyword.value
    if taken is None:
        return None
    if (op := taken.op) and name in op.attributes and isinstance(value, ast.Constant) and isinstance(value.value, str):
        try:
            op.parse({name: value.value})
        except MXNetError as error:
            if isinstance(error, ValueError):  # and not one about the attributes that are left out
                return Complaint(keyword, f"does not take this: {str(error).removeprefix(f'{op.name}: ')}")
    could_be_input = op and op.variadic and not isinstance(value, ast.Constant | ast.Tuple)
    if name in taken.known or could_be_input or (op and as_note(name)):
        return None
    return _unknown(keyword, taken.known, bool(op and op.is_lenient))


def _of_caffe2_operator(kind: str) -> frozenset[str] | None:
    definition = names.lookup("caffe2._ops").DEFINITIONS.get(kind)
    maker = inspect.signature(names.lookup("caffe2.python.core.CreateOperator"))
    return definition and definition.arguments | frozenset(maker.parameters)


def complaints(call: ast.Call, paths: Sequence[str]) -> Iterator[Complaint]:
    """Yield the keywords of a call that none of ``paths`` takes."""
    keywords = [keyword for keyword in call.keywords if keyword.arg]
    if paths[0].startswith(names.OPERATORS):
        kind = names.operator_in(paths[0])
        known = _of_caffe2_operator(kind) if kind and paths[0].endswith(kind) else None
        yield from (_unknown(each, known, True) for each in keywords if known and each.arg not in known)
    elif not paths[0].startswith("numpy"):
        meanings = [each for path in paths for each in names.spellings(path) if not names.is_lacking(each)]
        for keyword in keywords if meanings else ():
            found = [_complaint(keyword, _of(names.lookup(each))) for each in meanings]
            yield from filter(None, found[:1] if all(found) else ())
