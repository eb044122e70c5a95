"""The help of Caffe2's operators, which is written only when something asks for it."""

import functools
import inspect
import re
import textwrap
from collections.abc import Callable
from inspect import Parameter
from typing import Any, Literal, NamedTuple, get_args, get_origin

from caffe2._ops import DEFINITIONS
from caffe2._ops.gradients import Derived
from mixtape.help import docstrings
from mixtape.help.glossary import Glossary, Meanings

_LINE = re.compile(r"(\S+)(?: \[(.*?) -> (.*?)\])?(?:: (.*))?")
_REDUCTIONS = {"Sum": "sum", "Mean": "mean", "Max": "maximum", "Min": "minimum"}
_OTHER_KEYWORDS = {
    "**kwargs": "``device_option``, ``name``, ``random_seed`` and the others of ``core.CreateOperator``."
}


class Description(NamedTuple):
    """What a table says of an operator. Each part may be empty."""

    inputs: str
    outputs: str
    prose: str


@functools.cache
def _tables() -> tuple[list[tuple[re.Pattern[str], Description]], Glossary]:
    from caffe2._help.tables import operator_arguments, operators  # which no program that only runs should pay for

    lines = map(_LINE.fullmatch, operators.TABLE.replace("\n    ", " ").splitlines())
    described = [(re.compile(line[1]), Description(*line.groups("")[1:])) for line in lines if line]
    return described, Glossary(operator_arguments.TABLE)


def _related(name: str) -> str | None:
    """Name the operator whose gradient, or whose quantized form, this one is."""
    forward = re.sub(r"IndicesInGradient|WithMainInput(AndForwardOutput)?|Grad(ient)?$", "", name)
    plain = name.removeprefix("Int8")
    others = (forward, plain, plain.removesuffix("Relu") if plain != name else name)
    return next((other for other in others if other != name and other in DEFINITIONS), None)


def is_gradient(name: str) -> bool:
    """Tell whether only ``AddGradientOperators`` has a use for an operator."""
    return name.endswith(("Gradient", "Grad")) and _related(name) is not None


@functools.cache
def describe(name: str) -> Description:
    """Join the table's lines for an operator with its function's docstring and the names of its inputs."""
    definition, related = DEFINITIONS[name], _related(name)
    lines = [line for pattern, line in _tables()[0] if pattern.fullmatch(name)]
    inputs, outputs, prose = (" ".join(filter(None, parts)) for parts in zip(Description("", "", ""), *lines))
    if kind := re.search("(Weighted)?(Sum|Mean|Max|Min)", name):
        prose = prose.replace("{reduction}", "weighted " * bool(kind[1]) + _REDUCTIONS[kind[2]])
    if is_gradient(name):
        return Description("", "", f"The gradient of ``{related}``. ``AddGradientOperators`` adds it, with its blobs.")
    if name.startswith("Int8") and related:
        plain, rectifies = describe(related), name != f"Int8{related}"
        inputs, outputs = inputs or plain.inputs, outputs or plain.outputs
        prose = f"``{related}``{', and then ``Relu``,' * rectifies} on quantized blobs. {prose}"
    kernel = definition.signature
    if not (inputs or definition.options.get("binds") or kernel.variadic):
        inputs = ", ".join(x + "?" * (at >= kernel.required_inputs) for at, x in enumerate(kernel.parameters)) or "none"
    own = "" if isinstance(definition.kernel, Derived) else inspect.getdoc(definition.kernel) or ""
    return Description(inputs, outputs, f"{prose} {own}".strip())


def meanings_of(name: str) -> Meanings:
    """Explain an operator's arguments, but for those that its prose does."""
    kernel, related, attributes = DEFINITIONS[name].signature.kernel, _related(name), DEFINITIONS[name].attributes
    known = _tables()[1].explain(attributes, {}, kernel.__module__, name, related or name)
    meanings = {}
    for key, attribute in attributes.items():
        borrowed = related and key in DEFINITIONS[related].attributes and f"As for ``{related}``."
        if meaning := known.get(key) or borrowed:
            choices = get_args(attribute.annotation) if get_origin(attribute.annotation) is Literal else ()
            is_said = all(str(choice) in meaning for choice in choices)
            meanings[key] = meaning if is_said else f"{meaning} One of {', '.join(map(repr, choices))}."
    return meanings


def _listed(role: str, blobs: str) -> str:
    return role + ": " + re.sub(r"(\w+)\?", r"\1 (optional)", blobs) + "." if blobs else ""


def operator_help(name: str, blobs: Meanings) -> str:
    """Write an operator's docstring, for a function that first takes the arguments which ``blobs`` explains."""
    inputs, outputs, prose = describe(name)
    paragraphs = [*prose.split("\n\n"), f"{_listed('Inputs', inputs)} {_listed('Outputs', outputs)}".strip()]
    text = "\n\n".join(textwrap.fill(paragraph, 116) for paragraph in paragraphs if paragraph)
    return docstrings.join(text, blobs | meanings_of(name) | _OTHER_KEYWORDS, "")


class Form(NamedTuple):
    """How some callers give an operator's blobs: the parameters before its arguments, and what they mean."""

    parameters: list[Parameter]
    meanings: Meanings


_OUTPUTS = Parameter("outputs", Parameter.POSITIONAL_OR_KEYWORD, default=None)
_NAMED = {"outputs": "The outputs' names, or their number. By default there is one, with a new name."}
ON_NET = Form(
    [Parameter("inputs", Parameter.POSITIONAL_OR_KEYWORD), _OUTPUTS], {"inputs": "A blob or a list."} | _NAMED
)
ON_BLOB = Form([_OUTPUTS.replace(name="inputs"), _OUTPUTS], {"inputs": "The inputs after this blob."} | _NAMED)
ON_ARRAYS = Form(
    [Parameter("inputs", Parameter.VAR_POSITIONAL), Parameter("num_output", Parameter.KEYWORD_ONLY, default=None)],
    {"*inputs": "An array for each input.", "num_output": "The number of outputs; by default, the fewest."},
)


class OperatorMethod:
    """A function that applies the operator ``name``, and has its help and its signature."""

    def __init__(self, name: str, form: Form, function: Callable[..., Any]) -> None:
        self.__name__, self._form, self._function = name, form, function

    def __call__(self, /, *args: object, **kwargs: object) -> Any:
        return self._function(*args, **kwargs)

    def __get__(self, *_: object) -> "OperatorMethod":  # which makes ``help`` take it for a function
        return self

    @property
    def __signature__(self) -> inspect.Signature:
        attributes = DEFINITIONS[self.__name__].attributes
        own = [Parameter(key, Parameter.KEYWORD_ONLY, default=x.default) for key, x in attributes.items()]
        return inspect.Signature([*self._form.parameters, *own, Parameter("kwargs", Parameter.VAR_KEYWORD)])

    __doc__ = property(lambda self: operator_help(self.__name__, self._form.meanings))
