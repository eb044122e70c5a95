"""What the names in the user's code stand for, and which parts of it can run."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mixtape_cli.check import names

# What each name in a scope may stand for: dotted paths, or None for anything else.
Bindings = dict[str, set[str | None]]
_SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef


class Context(NamedTuple):
    """Where a node stands: whether importing its file surely runs it, and which exceptions are caught there."""

    bindings: Bindings
    at_import: bool = True
    caught: frozenset[str] = frozenset()


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Walk a scope in the order of its source, up to the scopes within it."""
    stack = list(ast.iter_child_nodes(scope))[::-1]
    while stack:
        node = stack.pop()
        yield node
        if not isinstance(node, _SCOPES):
            stack += list(ast.iter_child_nodes(node))[::-1]


def paths(node: ast.AST, bindings: Bindings) -> list[str]:
    """List the dotted paths that an expression may stand for. None are known if it may be something else too."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts, node = [node.attr, *parts], node.value
    if isinstance(node, ast.Call):
        makers = paths(node.func, bindings)
        if any(path in names.NET_MAKERS for path in makers):
            return [".".join([names.OPERATORS, *parts])]
        is_class = all(path.startswith(("mxnet", "caffe2")) and isinstance(names.lookup(path), type) for path in makers)
        return [".".join([path, names.MADE, *parts]) for path in makers if is_class]
    roots = bindings.get(node.id, {None}) if isinstance(node, ast.Name) else {None}
    return [] if None in roots else sorted(".".join([str(root), *parts]) for root in roots)


def imports(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[ast.alias, str, str | None]]:
    """Yield each alias with the name that it binds, and the path that it imports if that is one of our packages'."""
    for alias in node.names:
        path = f"{'.' * node.level}{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        yield alias, alias.asname or alias.name.split(".")[0], path if path.split(".")[0] in names.PACKAGES else None


def _bind(scope: ast.AST, outer: Bindings) -> Bindings:
    own: Bindings = {}
    settled: set[ast.AST] = set()
    if isinstance(scope, ast.FunctionDef) and scope.name == "hybrid_forward":
        for argument in (*scope.args.posonlyargs, *scope.args.args)[1:2]:
            own[argument.arg] = {names.NAMESPACE}
            settled.add(argument)
    for node in _own_nodes(scope):
        found: Iterable[tuple[str, str | None]] = ()
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias, name, path in imports(node):
                if name != "*":
                    whole = isinstance(node, ast.ImportFrom) or alias.asname
                    own.setdefault(name, set()).add(path and (path if whole else name))
                elif path and not names.is_lacking(module := path.removesuffix(".*")):
                    offered = getattr(names.lookup(module), "__all__", None) or dir(names.lookup(module))
                    own |= {each: {names.at_home(f"{module}.{each}")} for each in offered if not each.startswith("_")}
        elif isinstance(node, ast.Assign):
            targets = [target for target in node.targets if isinstance(target, ast.Name)]
            meanings: list[str | None] = [*paths(node.value, outer | own)] or [None]
            # A placeholder, as in ``except ImportError: mx = None``, says nothing of how the name is used.
            is_placeholder = isinstance(node.value, ast.Constant) and node.value.value is None
            found = [(target.id, path) for target in targets for path in meanings if not is_placeholder]
            settled.update(targets)
        elif isinstance(node, ast.arg) and node not in settled:
            found = [(node.arg, None)]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in settled:
            found = [(node.id, None)]
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            found = [(node.name, None)]
        for name, path in found:
            own.setdefault(name, set()).add(path)
    return outer | own


def _outcome(test: ast.expr, bindings: Bindings) -> bool | None:
    """Settle a test for a feature, such as ``hasattr(mx.nd, "x")``, as it comes out here."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            return None if (found := _outcome(inner, bindings)) is None else not found
        case ast.BoolOp(kind, parts):
            outcomes, decisive = {_outcome(part, bindings) for part in parts}, isinstance(kind, ast.Or)
            return decisive if decisive in outcomes else None if None in outcomes else not decisive
        case ast.Name("TYPE_CHECKING") | ast.Attribute(_, "TYPE_CHECKING"):
            return False
        case ast.Call(ast.Name("hasattr"), [owner, ast.Constant(str(name))]):
            wanted = True
        case ast.Compare(
            ast.Constant(str(name)), [ast.In() | ast.NotIn() as how], [ast.Call(ast.Name("dir"), [owner])]
        ):
            wanted = isinstance(how, ast.In)
        case _:
            return None
    owners = [names.lookup(path) for path in paths(owner, bindings) if names.MADE not in path]
    if len(owners) != 1 or owners[0] is None or owners[0] is names.ABSENT:
        return None
    return (names.lookup(f"{paths(owner, bindings)[0]}.{name}") is not names.ABSENT) == wanted


def _survived(node: ast.Try) -> set[str]:
    """Name the exceptions after which the program goes on."""
    found = set()
    for handler in node.handlers:
        inside = list(ast.walk(handler))
        exits = any(getattr(x, "attr", None) == "exit" or getattr(x, "id", None) in ("exit", "quit") for x in inside)
        if not exits and not any(isinstance(x, ast.Raise) for x in inside):
            found |= {x.id for x in ast.walk(handler.type or ast.Name("Exception")) if isinstance(x, ast.Name)}
    return found


def _is_idle(handler: ast.ExceptHandler, tried: list[ast.stmt], bindings: Bindings) -> bool:
    """Tell whether a handler only stands in for names that are all here."""
    caught = {x.id for x in ast.walk(handler.type or ast.Name("Exception")) if isinstance(x, ast.Name)}
    used: list[str | None] = []
    for node in (node for statement in tried for node in ast.walk(statement)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            used += [path and path.removesuffix(".*") for *_, path in imports(node)]
        elif isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Load):
            used += [path if names.lookup(path) is not None else None for path in paths(node, bindings)] or [None]
    is_for_names = caught <= {"ImportError", "ModuleNotFoundError", "AttributeError"}
    return is_for_names and bool(used) and all(path and not names.is_lacking(path) for path in used)


def _children(node: ast.AST, context: Context, enclosing: Bindings) -> Iterator[tuple[ast.AST, Context]]:
    perhaps = context._replace(at_import=False)
    if isinstance(node, ast.If | ast.IfExp):
        outcome = _outcome(node.test, context.bindings)
        yield node.test, context
        for side, part in ((True, node.body), (False, node.orelse)):
            for child in (part if isinstance(part, list) else [part]) if outcome in (side, None) else ():
                yield child, perhaps if outcome is None else context
    elif isinstance(node, ast.Try):
        yield from ((child, context._replace(caught=context.caught | _survived(node))) for child in node.body)
        handlers = [each for each in node.handlers if not _is_idle(each, node.body, context.bindings)]
        yield from ((child, perhaps) for child in (*handlers, *node.orelse))
        yield from ((child, context) for child in node.finalbody)
    elif isinstance(node, _SCOPES):
        body = node.body if isinstance(node.body, list) else [node.body]
        own = _bind(node, enclosing)
        inner = context._replace(bindings=own) if isinstance(node, ast.ClassDef) else Context(own, False)
        yield from ((child, inner if child in body else context) for child in ast.iter_child_nodes(node))
    else:
        is_sure = not isinstance(node, ast.For | ast.While | ast.BoolOp | ast.Match)
        yield from ((child, context if is_sure else perhaps) for child in ast.iter_child_nodes(node))


def reachable(tree: ast.Module) -> Iterator[tuple[ast.AST, Context]]:
    """Yield each node that may run here, in the order of the source."""
    top = _bind(tree, {})
    stack: list[tuple[ast.AST, Context, Bindings]] = [(tree, Context(top), top)]
    while stack:
        node, context, enclosing = stack.pop()
        yield node, context
        for child, inner in reversed(list(_children(node, context, enclosing))):
            is_function = isinstance(node, _SCOPES) and not isinstance(node, ast.ClassDef)
            stack.append((child, inner, inner.bindings if is_function else enclosing))  # which skips a class's names
