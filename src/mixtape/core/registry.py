"""One definition for each operator. See CONTRIBUTING.md for how to add one."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, ParamSpec, TypeAlias, TypedDict, TypeVar, Unpack, get_type_hints

from torch import Tensor

from mixtape.core import gradient as gradients
from mixtape.core.attributes import Attrs, Choice, Kernel, Parser, as_text, describe, parser_for
from mixtape.core.errors import MXNetError, MXTypeError, MXValueError, StorageFallbackWarning, suggestion, warn
from mixtape.core.gradient import Backward
from mixtape.core.rules import CanonicalRule, ShapeRule, Shapes, TypeRule, Types, first_type
from mixtape.core.storage import stype_of

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")
Results = Tensor | Sequence[Tensor]
Values = Mapping[str, Any]
AnyKernel = Callable[..., Any]
GradientRule = Callable[[Backward, Attrs], Sequence[Tensor | None]]
# From the storage types of the inputs and of the result's gradient, those that MXNet gives the first inputs' gradients.
StypeRule = Callable[[Attrs, Sequence[str], str], Sequence[str]]
ByAttrs: TypeAlias = T | Callable[[Attrs], T]

NO_VALUES: Values = MappingProxyType({})
OPERATORS: dict[str, Operator[..., Any]] = {}
_fallbacks_reported: set[tuple[str, ...]] = set()


class Options(TypedDict, total=False):
    """What a definition may say beside its kernel."""

    doc: str  # for operators made from a table, whose kernels share one docstring
    extends: AnyOperator  # the kernel's **attrs stand for this one's attributes, and leading *inputs for its inputs
    omits: Sequence[str]  # ... except for these
    shapes: ShapeRule  # without one, the kernel runs on zeros
    types: TypeRule  # without one, rules.first_type
    outputs: ByAttrs[int | Sequence[str]]  # a count, or names
    output_names: ByAttrs[Sequence[str]]  # in the place of those that follow from ``outputs``
    uses: Mapping[str, Callable[[Attrs], bool]]  # when each optional input is present; else, whenever it is given
    variadic_names: Callable[[Attrs], Sequence[str]]  # of *inputs, where attributes decide them
    count: str | None  # the attribute that holds the number of *inputs in files; "num_args" by default
    aux: Sequence[str]  # inputs that are auxiliary states, which the kernel may update in place
    mutates: ByAttrs[Sequence[int]]  # positions of other inputs that the kernel writes to
    init: Mapping[str, str]  # initializers, as JSON, for inputs that a symbol creates for itself
    takes_ctx: bool  # True if a call may name a context, though only that of its inputs
    idle: Sequence[str]  # keywords that programs pass, which cannot change the result and are not kept
    lenient: bool  # as in MXNet, it ignores attributes that it does not know. So does every operator that has none
    monitored_as: Sequence[str]  # the inputs' names to a monitor, where MXNet has others than the parameters'

    # What it is. Passes and back ends ask for these, and never for a name.
    canonical: CanonicalRule  # the one spelling of what it computes
    checked_form_of: str  # it gives what this operator gives, once it has checked that the shapes are equal
    elementwise: bool  # each result depends only on the inputs' elements at its place, after broadcasting
    exact: bool  # its bits are the same on any number of threads
    converts: bool  # it gives its input's values in the type ``dtype``
    no_gradient: ByAttrs[bool]  # its gradient is zero, as that of rounding or of a search is
    predicate: bool  # the result says yes or no, in ones and zeros
    view: ByAttrs[bool]  # a result may be the first input, or a view of it
    per_sample: bool  # it treats each row of its first input alike, and its other inputs are weights
    along: str  # it works along the axis that this attribute names, and treats all else alike
    product: bool  # it multiplies by a weight, into a new buffer that its gradient does not need
    library: bool  # PyTorch hands it to a tuned library, which generated code leaves it to
    reshapes_to: str  # it gives its input the shape in this attribute
    recurrent: bool  # it steps along the first axis, so that a batch may be the second

    # Under mixed precision. An operator that says none of these gets all its inputs in the widest of their types.
    narrow: bool  # its work is matrix products, which 16 bits suit; ``product`` implies it
    wide: bool | Mapping[str, Sequence[str]]  # it needs float32, always or if an attribute has one of some values
    mixes_types: bool  # the further inputs' types have no bearing on the first one's, as those of indices have none

    # What it does beside computing its results from its inputs.
    random: ByAttrs[bool]  # it may draw random numbers
    loss: bool  # it ignores the head gradient and sends back a loss's own, which alone reads any further input
    pure: ByAttrs[bool]  # False if the training mode or Python code matters, and implied by ``random`` and ``loss``
    calls_python: bool  # the kernel runs the user's code, which may have effects of its own
    reads_values: ByAttrs[bool]  # the kernel's Python code decides or computes with the inputs' values, beyond checks
    sized_by_values: bool | Callable[[Sequence[Tensor]], bool]  # the inputs' values decide a result's shape
    ranked_by_sizes: ByAttrs[bool]  # the inputs' sizes decide how many dimensions a result has
    makes_sparse: ByAttrs[bool]  # dense inputs can give a sparse output
    any_storage: bool  # the kernel itself takes sparse inputs, and gives their gradients


class Attribute(NamedTuple):
    """One keyword-only parameter of a kernel."""

    parse: Parser
    annotation: object
    default: Any


class Operator(Generic[P, R]):
    """A kernel over torch tensors, with its names and rules. Calling it runs the kernel on dense tensors.

    The kernel's positional parameters are the inputs, and its keyword-only ones the attributes. It may return an
    input or a view, and must accept any strides. A parameter named ``device`` is filled in by the caller.
    """

    def __init__(self, kernel: Callable[P, R], names: Sequence[str], **options: Unpack[Options]) -> None:
        self.name, self.names = names[0], tuple(names)
        self.kernel = kernel
        self.dense: Callable[..., Any] = kernel
        self.options = options
        if "random" in options or "loss" in options:
            options.setdefault("pure", lambda attrs: not (self.has("loss") or self.has("random", vars(attrs))))
        self.doc = options.get("doc") or inspect.getdoc(kernel) or ""
        self.shape_rule = options.get("shapes")
        self.converts = options.get("converts", False)
        self.type_rule = options.get("types", first_type)
        self.sparse_kernel: Callable[..., Any] | None = None
        self.sparse_gradient_rule: GradientRule | None = None
        self.gradient_stypes: StypeRule | None = None
        self.in_place_kernel: Callable[..., bool] | None = None
        self.calls_python = options.get("calls_python", False)
        self.may_be_loss = "loss" in options or self.calls_python
        self.is_predicate = options.get("predicate", False)
        self.writes = "aux" in options or "mutates" in options

        self.signature = inspect.signature(kernel)
        hints = get_type_hints(kernel, include_extras=True)
        if base := options.get("extends"):
            self.signature = _extended(self.signature, base.signature, options.get("omits", ()))
            hints = {name: spec.annotation for name, spec in base.attributes.items()} | hints
        parameters = self.signature.parameters.values()
        positional = [p for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
        self.parameters = tuple(p.name for p in positional)
        self.required_inputs = sum(p.default is p.empty for p in positional)
        self.variadic = any(p.kind is p.VAR_POSITIONAL for p in parameters)
        self.count = options.get("count", "num_args") if self.variadic else None
        self.takes_device = "device" in self.signature.parameters
        self.attributes: dict[str, Attribute] = {
            p.name: Attribute(parser_for(hints[p.name]), hints[p.name], p.default)
            for p in parameters
            if p.kind is p.KEYWORD_ONLY and p.name != "device"
        }
        self.choices = tuple(name for name, spec in self.attributes.items() if spec.annotation is Choice)
        self.public_attributes = tuple(name for name in self.attributes if name not in self.choices)
        self.is_lenient = options.get("lenient", not (self.public_attributes or self.calls_python))
        self.signature = self.signature.replace(parameters=[p for p in parameters if p.name not in self.choices])
        empty = inspect.Parameter.empty
        self.defaults = {name: spec.default for name, spec in self.attributes.items() if spec.default is not empty}
        self.required_attributes = frozenset(self.attributes.keys() - self.defaults.keys())

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.dense(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<operator {self.name}>"

    def __reduce__(self) -> tuple[object, ...]:
        return find, (self.name,)

    # Rules, attached by decorating a function.

    def gradient(self, rule: GradientRule) -> GradientRule:
        """Replace the kernel's mathematical gradient. Write the rule in torch operations, for higher derivatives."""
        kernel: AnyKernel = self.kernel

        def dense(*inputs: Tensor | None, **attrs: object) -> object:
            if not gradients.wants_gradient(inputs):
                return kernel(*inputs, **attrs)
            result = kernel(*_detached(inputs), **attrs)
            return _linked(result, inputs, lambda backward: rule(backward, self.view(attrs)))

        self.dense = dense
        return rule

    def sparse(self, kernel: Kernel) -> Kernel:
        """Add a kernel, with the same parameters, for when an input is sparse. It returns None to decline."""
        self.sparse_kernel = kernel
        return kernel

    def sparse_gradient(self, rule: GradientRule) -> GradientRule:
        """Give the sparse kernel a gradient. Without one it has the dense kernel's, at the dense kernel's cost."""
        self.sparse_gradient_rule = rule
        return rule

    def in_place(self, kernel: Callable[P, bool]) -> Callable[P, bool]:
        """Add a kernel, with the same parameters, for when ``out=`` is the first input and nothing is recording.

        It gets tensors of any storage type, writes its result to the first, and returns whether it did.
        """
        self.in_place_kernel = kernel
        return kernel

    # Attributes.

    def parse(self, given: Values, choices: Values = NO_VALUES) -> dict[str, Any]:
        """Check and convert attributes. None stands for the default, where the attribute cannot be None."""
        attrs: dict[str, Any] = {}
        for name in self.choices:
            if choices.get(name):
                attrs[name] = True
        for name, value in given.items():
            spec = self.attributes.get(name)
            if spec is None:
                if name == self.count:
                    continue
                hint = suggestion(name, (*self.public_attributes, *self.parameters))
                raise MXTypeError(f"{self.name}: there is no argument {name!r}.{hint}")
            try:
                attrs[name] = spec.parse(value) if value is not None or spec.default is not None else None
            except (TypeError, ValueError, KeyError, OverflowError):
                if value is not None and not (isinstance(value, str) and value == "None"):
                    expected = describe(spec.annotation)
                    raise MXValueError(f"{self.name}: {name} must be {expected}, not {value!r:.200}") from None
        if self.required_attributes and not attrs.keys() >= self.required_attributes:
            missing = ", ".join(sorted(self.required_attributes - attrs.keys()))
            raise MXTypeError(f"{self.name}: a value for {missing} is required")
        return attrs

    def unparse(self, attrs: Values, input_count: int) -> dict[str, str]:
        """Write attributes as graph files hold them."""
        text = {name: as_text(value) for name, value in attrs.items() if name not in self.choices}
        if isinstance(axis := attrs.get("axis"), tuple) and len(axis) == 1:
            text["axis"] = str(axis[0])  # as people write it, and as other programs that read graphs expect
        return {self.count: str(input_count), **text} if self.count else text

    def view(self, attrs: Values) -> Attrs:
        """Join attributes with the defaults, for a rule to read."""
        return Attrs({**self.defaults, **attrs})

    def _option(self, name: str, default: T, attrs: Values) -> T:
        value: Any = self.options.get(name, default)
        return value(self.view(attrs)) if callable(value) else value

    # Inputs and outputs.

    def input_names(self, attrs: Values, given: int) -> Sequence[str]:
        """Name the inputs that a node with these attributes has, if ``given`` were supplied."""
        if self.variadic:
            rest = [f"arg{i}" for i in range(given - len(self.parameters))]
            return (*self.parameters, *(self._option("variadic_names", rest, attrs) or rest))
        uses = self.options.get("uses")
        if uses is None:
            return self.parameters[: max(given, self.required_inputs)]
        view = self.view(attrs)
        return [name for name in self.parameters if name not in uses or uses[name](view)]

    def arrange(self, inputs: Sequence[T], attrs: Values) -> Sequence[T | None]:
        """Put a node's inputs in the kernel's order, with None for an absent one that others follow."""
        if len(self.options.get("uses", ())) < 2 or self.variadic:
            return inputs
        by_name = dict(zip(self.input_names(attrs, len(inputs)), inputs))
        return [by_name.get(name) for name in self.parameters]

    def aux_positions(self, attrs: Values, given: int) -> Sequence[int]:
        """Find the auxiliary states among a node's inputs."""
        aux = self.options.get("aux")
        return [i for i, name in enumerate(self.input_names(attrs, given)) if name in aux] if aux else ()

    def written_positions(self, attrs: Values, given: int) -> Sequence[int]:
        """Find every input that the kernel may write to."""
        return (*self.aux_positions(attrs, given), *self._option("mutates", (), attrs))

    def output_names(self, attrs: Values) -> Sequence[str]:
        """Name a node's outputs."""
        option = "output_names" if "output_names" in self.options else "outputs"
        outputs: int | Sequence[str] = self._option(option, ("output",), attrs)
        if not isinstance(outputs, int):
            return outputs
        if not 0 <= outputs <= MAX_OUTPUTS:
            raise MXValueError(f"{self.name}: cannot have {outputs} outputs; the limit is {MAX_OUTPUTS}")
        return [f"output{i}" for i in range(outputs)]

    def is_loss(self, attrs: Values) -> bool:
        """Tell whether it sends back a gradient of its own, whatever reaches it."""
        return self.has("loss", attrs)

    def is_pure(self, attrs: Values) -> bool:
        """Tell whether the results depend on nothing but the inputs and attributes."""
        return self._option("pure", True, attrs)

    @cached_property
    def kind(self) -> Operator[..., Any]:
        """The operator that patterns know this one as."""
        return find(self.options["checked_form_of"]) if "checked_form_of" in self.options else self

    def has(self, trait: str, attrs: Values = NO_VALUES) -> bool:
        """Tell whether the definition declares a trait, for these attributes if it depends on them."""
        if trait not in Options.__optional_keys__:
            raise KeyError(f"there is no trait {trait!r}.{suggestion(trait, Options.__optional_keys__)}")
        return bool(self._option(trait, False, attrs))

    def infer_shapes(self, inputs: Shapes, outputs: Shapes, attrs: Values) -> tuple[Shapes, Shapes]:
        """Apply the shape rule, if there is one."""
        return self.shape_rule(inputs, outputs, self.view(attrs)) if self.shape_rule else ([], [])

    def infer_types(self, inputs: Types, outputs: Types, attrs: Values) -> tuple[Types, Types]:
        """Apply the type rule."""
        return self.type_rule(inputs, outputs, self.view(attrs))

    # Running.

    def run(self, *inputs: Tensor | None, **attrs: object) -> Any:
        """Run on tensors of any storage type."""
        for tensor in inputs:
            if tensor is not None and tensor.is_sparse and not self.has("any_storage"):
                return self._run_sparse(inputs, attrs)
        return self.dense(*inputs, **attrs)

    def _run_sparse(self, inputs: Sequence[Tensor | None], attrs: Values) -> Results:
        result = self.sparse_kernel(*_detached(inputs), **attrs) if self.sparse_kernel else None
        if result is None:
            self._report_fallback([stype_of(x) for x in inputs if x is not None])
            if any(x is not None and x.is_sparse for x in self._written(inputs, attrs)):
                raise ValueError("it cannot update a sparse input with these storage types")
            return self.dense(*[None if x is None else gradients.densify(x) for x in inputs], **attrs)
        if not gradients.wants_gradient(inputs):
            return result
        if rule := self.sparse_gradient_rule:
            return _linked(result, inputs, lambda backward: rule(backward, self.view(attrs)))
        return _linked(result, inputs, lambda b: gradients.recomputed(lambda *xs: self.dense(*xs, **attrs), b))

    def _written(self, inputs: Sequence[Tensor | None], attrs: Values) -> list[Tensor]:
        present = [x for x in inputs if x is not None]
        return [present[i] for i in self.written_positions(attrs, len(present))]

    def _report_fallback(self, stypes: Sequence[str]) -> None:
        if (self.name, *stypes) not in _fallbacks_reported:
            _fallbacks_reported.add((self.name, *stypes))
            message = f"{self.name} has no sparse kernel for inputs stored as {', '.join(stypes)}, and made them dense"
            warn(message, StorageFallbackWarning)


MAX_OUTPUTS = 100_000
AnyOperator = Operator[..., Any]
Definer = Callable[[AnyKernel], AnyOperator]


def _extended(own: inspect.Signature, base: inspect.Signature, omits: Sequence[str]) -> inspect.Signature:
    *named, _ = own.parameters.values()
    forwards_inputs = named[0].kind is named[0].VAR_POSITIONAL
    inherited = [p for p in base.parameters.values() if forwards_inputs or p.kind is p.KEYWORD_ONLY]
    merged = {p.name: p for p in inherited if p.name not in omits} | {p.name: p for p in named[forwards_inputs:]}
    return own.replace(parameters=sorted(merged.values(), key=lambda p: p.kind))


def _detached(inputs: Sequence[Tensor | None]) -> Any:
    return [x.detach() if x is not None and x.requires_grad else x for x in inputs]


def _linked(result: Results, inputs: Sequence[Tensor | None], gradient: gradients.Gradient) -> Results:
    if isinstance(result, Tensor):
        return gradients.attach([result], inputs, gradient)[0]
    return gradients.attach(result, inputs, gradient)


def register(op: Operator[P, R]) -> Operator[P, R]:
    """Enter an operator under each of its names."""
    for name in op.names:
        if name in OPERATORS:
            raise ValueError(f"operator {name} is defined twice")
        OPERATORS[name] = op
    return op


def operator(*names: str, **options: Unpack[Options]) -> Callable[[Callable[P, R]], Operator[P, R]]:
    """Define an operator. Graph files get the first name; prefixes such as ``_contrib_`` choose the namespaces."""
    return lambda kernel: register(Operator(kernel, names, **options))


def find(name: str) -> Operator[..., Any]:
    """Look an operator up by any of its names."""
    if name not in OPERATORS:
        raise MXNetError(f"there is no operator {name!r}.{suggestion(name, OPERATORS)}")
    return OPERATORS[name]
