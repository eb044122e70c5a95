"""The functions of Python operators, each kept for as long as something can still run it.

An operator is a message that names its functions by a token. Messages are copied freely, in C, and take neither
attributes nor weak references. So the functions are held here, and at each full garbage collection the messages that
are alive are searched for tokens. One that becomes bytes or text can come back at any time, so its functions stay.
"""

import gc
import inspect
import itertools
import sys
import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from weakref import WeakValueDictionary

from caffe2.proto import caffe2_pb2, metanet_pb2

_MESSAGES = {
    *(getattr(caffe2_pb2, name) for name in ("Argument", "OperatorDef", "NetDef", "PlanDef")),
    *(getattr(metanet_pb2, name) for name in ("NetsMap", "PlansMap", "MetaNetDef")),
}
_BATCH = 32  # new functions between searches, as the collector does not see how much memory each one holds
Pair = tuple[Callable[..., object] | None, Callable[..., object] | None]


class _Operators:
    """A net's list of operators, which a program may keep by itself, and which the collector does not list."""

    def __init__(self, items: Any) -> None:
        self.items = items


class Token(str):
    """The name of a function and its gradient function, which it keeps alive."""

    functions: Pair
    origin: _Operators | None = None
    passes_workspace = False  # whatever its operator says


class Owner:
    """Holds a message as ``_net``. If nothing else does, the functions in it may refer back, and still be freed."""

    _net: caffe2_pb2.NetDef
    _tokens: Iterable[Token] = ()


_by_name: WeakValueDictionary[str, Token] = WeakValueDictionary()
_by_functions: WeakValueDictionary[tuple[object, ...], Token] = WeakValueDictionary()
_lists: WeakValueDictionary[int, _Operators] = WeakValueDictionary()
_numbers: dict[str, Iterator[int]] = defaultdict(itertools.count)
_held: set[Token] = set()
_permanent: set[Token] = set()
_searching = threading.Lock()
_collecting: list[list["weakref.ref[Owner]"]] = []  # what ``_let_go`` returned, until the collection ends
_limit = _BATCH


def _new_token(name: str, functions: Pair) -> Token:
    number = next(_numbers[name])
    token = Token(f"{name}:{number}" if number else name)
    token.functions, _by_name[str(token)] = functions, token
    return token


def register_for_good(name: str, function: Callable[..., object], passes_workspace: bool) -> str:
    """Return a token of its own for a function, which a program may keep as plain text."""
    _permanent.add(token := _new_token(name, (function, None)))
    token.passes_workspace = passes_workspace
    return str(token)


def register(name: str, functions: Pair, operators: Any = None) -> Token:
    """Return the token of two functions, for an operator that may be added to the list ``operators``."""
    key = tuple((id(x.__self__), id(x.__func__)) if inspect.ismethod(x) else id(x) for x in functions)
    if (token := _by_functions.get(key)) is None:
        if len(_held) >= _limit:
            free_unused()
        token = _by_functions[key] = _new_token(name, functions)
        (_permanent if all(map(_lives_in_a_module, functions)) else _held).add(token)
    if operators is not None and token not in _permanent:
        token.origin = _lists.setdefault(id(operators), _Operators(operators))
    return token


def find(name: str) -> Token | None:
    """Return the token of this name, if this process has its functions."""
    return _by_name.get(name)


def _lives_in_a_module(function: object) -> bool:
    return function is None or (inspect.isfunction(function) and "<" not in function.__qualname__)


def _tokens_in(messages: Iterable[Any]) -> set[Token]:
    pending, found = list(messages), set()
    while pending:
        message = pending.pop()
        if type(message) is caffe2_pb2.Argument and message.name == "token":
            found.add(_by_name.get(message.s.decode(errors="replace")))
        elif type(message) in _MESSAGES:
            for field, value in message.ListFields():
                if field.message_type and field.message_type._concrete_class in _MESSAGES:
                    pending += [value] if type(value) in _MESSAGES else value
    return set(filter(None, found))


def _is_only_holder(holder: object, attribute: str, others: int = 0) -> bool:
    return sys.getrefcount(getattr(holder, attribute)) <= 2 + others  # the attribute, and this call


def _let_go() -> list["weakref.ref[Owner]"]:
    """Hold only the tokens in loose messages, and leave the rest to their owners. Returns what ``_take_back`` needs."""
    unused = set(_held)
    kinds = {*_MESSAGES, *Owner.__subclasses__()}
    alive = [x for x in gc.get_objects() if type(x) in kinds]
    owners = [x for x in alive if isinstance(x, Owner) and "_net" in vars(x) and _is_only_holder(x, "_net", 1)]
    owned = {id(owner._net) for owner in owners}
    unused -= _tokens_in(x for x in alive if id(x) not in owned)
    kept_lists = [each.items for each in list(_lists.values()) if not _is_only_holder(each, "items")]
    unused -= _tokens_in(itertools.chain(*kept_lists))
    for owner in owners:
        owner._tokens = _tokens_in([owner._net])
    _held.difference_update(unused)
    return list(map(weakref.ref, owners))


def _take_back(owners: list["weakref.ref[Owner]"]) -> None:
    """Hold every token that has survived, since it may be copied into another message before the next search."""
    global _limit
    _held.update(set(_by_name.values()) - _permanent)
    _limit = max(2 * len(_held), _BATCH)
    for reference in owners:
        if (owner := reference()) is not None:
            del owner._tokens


def _may_search() -> bool:
    # Frozen objects are not listed.
    return bool(_held) and not gc.get_freeze_count() and _searching.acquire(blocking=False)


def free_unused() -> None:
    """Free the functions that no message names, without waiting for the garbage collector."""
    global _limit
    if _may_search():
        try:
            _take_back(_let_go())
        finally:
            _searching.release()
    else:  # even to count frozen objects takes long
        _limit = max(2 * len(_held), _BATCH)


def _on_collection(phase: str, info: dict[str, int]) -> None:
    if phase == "start" and info["generation"] == 2 and _may_search():
        _collecting.append([])
        _collecting[0] = _let_go()
    elif phase == "stop" and _collecting:
        try:
            _take_back(_collecting.pop())
        finally:
            _searching.release()


def _keeping_functions(write: Callable[..., object]) -> Callable[..., object]:
    def written(message: object, **options: object) -> object:
        if _held or _searching.locked():
            tokens = _tokens_in([message])
            _permanent.update(tokens)
            _held.difference_update(tokens)
            for token in tokens:
                token.origin = None
        return write(message, **options)

    return written


gc.callbacks.append(_on_collection)
for _kind, _method in itertools.product(_MESSAGES, ("SerializeToString", "SerializePartialToString", "__str__")):
    setattr(_kind, _method, _keeping_functions(getattr(_kind, _method)))
