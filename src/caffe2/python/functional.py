"""Operators as functions of arrays: ``Functional.Relu(x)`` gives a tuple of the outputs."""

from collections import namedtuple
from typing import Any

from caffe2._compose.references import check_operator
from caffe2._help.operators import ON_ARRAYS, OperatorMethod
from caffe2._ops import DEFINITIONS
from caffe2.proto.caffe2_pb2 import DeviceOption
from caffe2.python import core, workspace


def namedtupledict(typename: str, field_names: list[str], *args: Any, **kwargs: Any) -> type:
    """Make a class of named tuples that also take a name as an index."""
    base = namedtuple(typename, field_names, *args, **{"rename": True, **kwargs})  # type: ignore[misc]

    def item(self: tuple[object, ...], key: str | int) -> object:
        return tuple.__getitem__(self, field_names.index(key) if isinstance(key, str) else key)

    return type(typename, (base,), {"__getitem__": item})


class _Functional:
    """Each operator takes its arguments, a ``device_option``, and ``num_output`` for more than its fewest."""

    def __getattr__(self, op_type: str) -> OperatorMethod:
        check_operator(op_type)

        def run(
            *inputs: object, num_output: int | None = None, device_option: DeviceOption | None = None, **args: Any
        ) -> tuple[object, ...]:
            least, most = DEFINITIONS[op_type].options.get("outputs", (1, 1))
            if num_output is not None and not least <= num_output <= most:
                raise ValueError(f"{op_type} cannot have {num_output} outputs")
            names, ws = [core.BlobReference(f"input_{at}") for at in range(len(inputs))], workspace.C.Workspace()
            outputs = [core.BlobReference(f"output_{at}") for at in range(least if num_output is None else num_output)]
            results = list(outputs)
            for source, target in DEFINITIONS[op_type].options.get("updates", {}).items():
                results[target] = names[source]
            for name, value in zip(names, inputs):
                ws.feed_blob(name, value, device_option)
            ws.run(core.CreateOperator(op_type, names, results, device_option=device_option, **args))
            return namedtupledict("output", list(map(str, outputs)))(*map(ws.fetch_blob, results))

        return OperatorMethod(op_type, ON_ARRAYS, run)


Functional = _Functional()
