"""The reference: a page for each public namespace, from the docstrings as ``help()`` shows them.

Sphinx gets each name, for its search and its links, and the rest as HTML. Parsing that too would take minutes.
"""

import html
import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import mixtape
from caffe2._help import public as caffe2_public
from caffe2._help.operators import is_gradient
from caffe2.python import core, workspace
from mixtape.help import docstrings
from mixtape.help.members import bases, methods
from mxnet._help import public

SHORT = {"ndarray": "nd", "symbol": "sym", "numpy": "np", "numpy_extension": "npx"}
OPERATORS = """This is no module: each operator is a method of a net, of a model, and of a blob, which is then its
first input. The gradient operators, which ``AddGradientOperators`` adds, are left out."""
INTRODUCTION = """Reference
=========

Each entry is what ``help()`` shows for that name. The examples assume ``import mxnet as mx``, and the tests run them.

``mx.sym`` has the operators of ``mx.nd``, and of its ``contrib``, ``image``, ``linalg``, ``random`` and ``sparse``,
with the same arguments. There they take and give symbols, and an input that is left out becomes a variable. In
``hybrid_forward``, ``F`` is one of the two.

.. toctree::
   :maxdepth: 1

"""


def spelled(namespace: str) -> str:
    """Name a namespace as programs do."""
    first, dot, rest = namespace.partition(".")
    return f"mx.{SHORT.get(first, first)}{dot}{rest}"


def inline(text: str) -> str:
    """Turn a docstring's text into HTML."""
    return re.sub("``(.+?)``", r'<code class="literal">\1</code>', html.escape(" ".join(text.split()), quote=False))


def parameters(member: Any) -> str:
    """Write a signature without its annotations, or nothing if there is none."""
    try:
        signature = inspect.signature(member)
    except (TypeError, ValueError):
        return ""
    bare = [each.replace(annotation=each.empty) for name, each in signature.parameters.items() if name != "self"]
    text = str(signature.replace(parameters=bare, return_annotation=signature.empty))
    text = re.sub(r"<(?:class|module) '([\w.]+)'[^>]*>|<function (\w+)[^>]*>", r"\1\2", text)
    return re.sub(r"<[\w.]+\.(\w+) object at \w+>", r"\1()", text).replace("=torch.", "=")


def raw(markup: str) -> str:
    """Have Sphinx pass HTML through."""
    return f".. raw:: html\n\n   {markup}\n\n"


def described(name: str, member: Any) -> str:
    """Write the body of an entry."""
    prose, arguments, example = docstrings.split(inspect.getdoc(member) or "")
    signature = parameters(member)
    parts = [f'<p class="parameters">{html.escape(name + signature)}</p>'] if signature else []
    parts += [f"<p>{inline(paragraph)}</p>" for paragraph in prose.split("\n\n")]
    rows = [f"<b>{names}</b><span>{inline(meaning)}</span>" for names, meaning in docstrings.grouped(arguments)]
    parts += [f'<div class="arguments">{" ".join(rows)}</div>'] if rows else []
    return raw(" ".join(parts)) + (f".. code-block:: pycon\n\n{example}\n\n" if example else "")


class Reference:
    """Writes pages in turn. What has several names is described under the first, to which the others link."""

    def __init__(self) -> None:
        self._first: dict[object, str] = {}

    def _link(self, member: object) -> str:
        return f":py:obj:`{self._first[member]}`"

    def _members(self, kind: type, path: str) -> Iterator[str]:
        """Describe what a class adds to its described bases."""
        names = set()
        for base in bases(kind):
            if base is not kind and base in self._first:
                break
            properties = [(name, x) for name, x in vars(base).items() if isinstance(x, property) and name[0] != "_"]
            for name, member in sorted([*methods(base), *properties], key=lambda pair: pair[0]):
                if name not in names and member.__doc__ and not (name.endswith("forward") and "gluon.nn" in path):
                    names.add(name)
                    yield self._entry("property" if isinstance(member, property) else "method", path, name, member)

    def _entry(self, role: str, owner: str, name: str, member: Any) -> str:
        shared = getattr(member, "__wrapped__", None)
        if member in self._first:
            body = f"See {self._link(member)}.\n\n"
        elif owner == "mx.sym" and shared in self._first:
            body = f"{self._link(shared)}, on symbols.\n\n"
        else:
            self._first[member] = f"{owner}.{name}"
            body = described(name, member)
            if role == "class":
                if base := next((base for base in member.__mro__[1:] if base in self._first), None):
                    body += f"It also has the members of {self._link(base)}.\n\n"
                body += "".join(self._members(member, f"{owner}.{name}"))
        return f".. py:{role}:: {name}\n\n{textwrap.indent(body, '   ')}"

    def page(self, title: str, doc: str, members: dict[str, Any]) -> str:
        """Write a namespace's page, with its classes first."""
        classes = sorted(name for name, member in members.items() if inspect.isclass(member))
        order = [*classes, *sorted(members.keys() - {*classes}, key=lambda name: (name.lower(), name))]
        # A base is described before its subclasses, and everything under its own name before its aliases.
        ranks = {name: (len(getattr(x, "__mro__", ())), name != x.__name__) for name, x in members.items()}
        entries = {
            name: self._entry("class" if name in classes else "function", title, name, members[name])
            for name in sorted(order, key=ranks.__getitem__)
        }
        index = " ".join(f'<a href="#{title}.{name}">{name}</a>' for name in order)
        head = f"{title}\n{'=' * len(title)}\n\n.. py:module:: {title}\n\n"
        head += raw(f'<p>{inline(doc)}</p><nav class="names">{index}</nav>')
        return head + "".join(entries[name] for name in order)


def namespaces() -> Iterator[tuple[str, str | None, dict[str, Any]]]:
    """List each page's title, introduction and members."""
    for namespace in public.NAMESPACES:
        module = importlib.import_module(f"mxnet.{namespace}")
        yield spelled(namespace), module.__doc__, dict(public.members(namespace))
    net, names = core.Net("reference"), workspace.RegisteredOperators()
    yield "caffe2.operators", OPERATORS, {name: getattr(net, name) for name in names if not is_gradient(name)}
    # What several modules offer is described in the first.
    for title, module in sorted(caffe2_public.modules(), key=lambda pair: pair[1] not in (core, workspace)):
        yield title, module.__doc__, {name: x for name, x in caffe2_public.members(module) if name[0] != "_"}
    yield "mixtape", mixtape.__doc__, {name: x for name in mixtape.__all__ if callable(x := getattr(mixtape, name))}


def pages() -> dict[str, str]:
    """Return the text of each file, by name."""
    reference = Reference()
    found = {title: reference.page(title, doc or "", each) for title, doc, each in namespaces() if each}
    index = INTRODUCTION + "".join(f"   {title}\n" for title in found)
    return {f"{name}.rst": text for name, text in (found | {"index": index}).items()}
