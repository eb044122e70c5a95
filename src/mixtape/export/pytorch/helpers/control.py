"""Branches and loops that values decide, in each way that PyTorch's tools follow."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor


def outcome(holds: Tensor) -> bool | None:
    """Read a condition, unless it may vary: in a trace, or among ``vmap``'s samples."""
    if torch.compiler.is_dynamo_compiling():
        return bool(holds)
    if torch.jit.is_tracing():
        return None
    each = torch.func.debug_unwrap(holds)
    return True if each.all() else None if each.any() else False


def fresh(tensors: Sequence[Tensor]) -> tuple[Tensor, ...]:
    """Copy results, which ``torch.export`` wants in dense memory of their own."""
    return tuple(x.clone(memory_format=torch.contiguous_format) for x in tensors)


def cond(
    holds: Tensor,
    then: Callable[[], Sequence[Tensor]],
    otherwise: Callable[[], Sequence[Tensor]],
) -> Sequence[Tensor]:
    """``then() if holds else otherwise()``, in a way that can be exported or mapped."""
    holds = holds.reshape(()).bool()
    if torch.compiler.is_exporting():
        return torch.cond(holds, lambda: fresh(then()), lambda: fresh(otherwise()))
    if (known := outcome(holds)) is None:
        return [a.where(holds, b) for a, b in zip(then(), otherwise())]
    return then() if known else otherwise()


def while_loop(
    goes_on: Callable[..., Tensor],
    advance: Callable[..., Sequence[Tensor]],
    states: Sequence[Tensor],
    limit: int,
    tables: Sequence[Tensor] = (),
) -> Sequence[Tensor]:
    """Advance the states while they pass a test, at most ``limit`` times.

    ``advance`` gives a row for each of the ``tables``, and then the new states.
    The result is the tables with those rows first, and then the last states.
    """
    count = len(tables)

    def test(step: Tensor, *values: Tensor) -> Tensor:
        return goes_on(*values[count:]).reshape(()).bool() & (step < limit)

    def body(step: Tensor, *values: Tensor) -> tuple[Tensor, ...]:
        new = advance(*values[count:])
        filled = [a.index_put([step[None]], b) for a, b in zip(values, new[:count])]
        return fresh([step + 1, *filled, *new[count:]])

    if torch.compiler.is_exporting():
        start = torch.zeros((), dtype=torch.int64, device=states[0].device)
        return torch.while_loop(test, body, fresh([start, *tables, *states]))[1:]
    if torch.jit.is_tracing() and limit > 1000:
        raise RuntimeError(f"a trace would hold all {limit} steps; use torch.export")
    rows = []
    for _ in range(limit):
        holds = goes_on(*states).reshape(()).bool()
        if (known := outcome(holds)) is False:
            break
        new = advance(*states)
        if known is None:  # what has stopped keeps its states, and so stays stopped
            old = [*[table[0] for table in tables], *states]
            new = [a.where(holds, b) for a, b in zip(new, old)]
        rows.append([row[None] for row in new[:count]])
        states = new[count:]
    columns = zip(*rows, [table[len(rows) :] for table in tables])
    return [*map(torch.cat, columns), *states]
