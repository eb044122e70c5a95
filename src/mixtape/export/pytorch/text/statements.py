"""A function's body. It is built with a variable for each value, and then tidied into what a person would write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from mixtape.export.pytorch.text import layout
from mixtape.export.pytorch.text.expressions import Expr, Variable, self_
from mixtape.export.pytorch.text.names import RESERVED, Names

_SHORT_NAMES = "x", "y", "z", "u", "v", "w"
_SHORT_LIFE = 14  # statements; a value that is kept for longer gets the name of its layer
_LONGEST_NAME = 20
_DEEPEST = 4  # calls in one line


@dataclass(eq=False)
class Statement:
    """An assignment to ``target``, a call for its effect, or what ``keyword`` says, with a ``body`` if that needs one.

    The target of a ``def`` is a call of the function on its parameters.
    One that ``stays`` is not moved into another. One that ``starts`` a line takes in no call of a layer.
    """

    value: Expr
    target: Expr | None = None
    keyword: Literal["", "for", "def", "return"] = ""
    body: list[Statement] = field(default_factory=list)
    stays: bool = False
    starts: bool = False
    refusal: tuple[str, str] | None = None  # what has no form, and where

    def reads(self) -> list[Variable]:
        """List the variables in the value, as often as they come."""
        return _variables(self.value)

    def writes(self) -> list[Variable]:
        """List the variables that are assigned."""
        return [] if self.target is None else _variables(self.target)

    def around(self) -> tuple[str, str]:
        """Write what stands before the value, and after it."""
        target = "" if self.target is None else _bare(self.target)
        if self.keyword == "for":
            return f"for {target} in ", ":"
        if self.keyword == "def":
            return f"def {target}", ":"
        return "return " if self.keyword else f"{target} = " if target else "", ""


def _variables(expression: Expr) -> list[Variable]:
    return [each for each in expression.walk() if isinstance(each, Variable)]


def _is_tuple(expression: Expr) -> bool:
    return expression.brackets == "()" and not expression.parts and len(expression.items) > 1


def _bare(expression: Expr) -> str:
    return str(expression)[1:-1] if _is_tuple(expression) else str(expression)


def flat(body: Iterable[Statement], depth: int = 0) -> Iterator[tuple[Statement, int]]:
    """Yield each statement, with how deeply it is nested."""
    for statement in body:
        yield statement, depth
        yield from flat(statement.body, depth + 1)


def uses(body: Iterable[Statement]) -> Counter[Variable]:
    """Count how often each variable is read."""
    return Counter(variable for statement, _ in flat(body) for variable in statement.reads())


def closes_over_a_loop(body: Iterable[Statement]) -> bool:
    """Tell whether a function within a ``for`` reads a variable that the loop assigns, which linters mistrust."""
    for loop in (statement for statement, _ in flat(body) if statement.keyword == "for"):
        for function in (statement for statement, _ in flat(loop.body) if statement.keyword == "def"):
            if (_assigned(loop) - _assigned(function)) & uses(function.body).keys():
                return True
    return False


def _assigned(outer: Statement) -> set[Variable]:
    return {variable for statement, _ in flat([outer]) for variable in statement.writes()}


def drop_unused(body: list[Statement], counts: Counter[Variable] | None = None) -> None:
    """Remove the assignments whose values nothing reads."""
    counts, kept = uses(body) if counts is None else counts, []
    for statement in reversed(body):
        drop_unused(statement.body, counts)
        if statement.keyword or statement.target is None or any(counts[x] for x in statement.writes()):
            kept.append(statement)
        else:
            counts.subtract(statement.reads())
    body[:] = kept[::-1]


def _calls(expression: Expr) -> int:
    return sum(bool(each.parts) and each.brackets == "()" for each in expression.walk())


def _calls_layer(expression: Expr) -> bool:
    return any(
        each.brackets == "()" and any(x.content is self_ for x in each.slots()[:1]) for each in expression.walk()
    )


def _takes_in(statement: Statement, earlier: Statement, counts: Counter[Variable], room: int) -> bool:
    """Put the value of the statement before in the place of its one use, if the line stays easy to read."""
    variable = earlier.target
    if not isinstance(variable, Variable) or variable.pinned or earlier.keyword or earlier.stays:
        return False
    if counts[variable] != 1 or variable not in statement.reads():
        return False
    if _is_tuple(statement.value) and _calls(earlier.value):  # results are clearer under their names
        return False
    if statement.starts and _calls_layer(earlier.value):
        return False
    variable.stand_in = earlier.value
    if len("".join(statement.around()) + str(statement.value)) > room or _calls(statement.value) > _DEEPEST:
        variable.stand_in = None
        return False
    statement.starts |= earlier.starts
    return True


def _join(body: list[Statement], counts: Counter[Variable], room: int) -> None:
    kept: list[Statement] = []
    for statement in body:
        _join(statement.body, counts, room - len(layout.INDENT))
        while kept and _takes_in(statement, kept[-1], counts, room):
            kept.pop()
        kept.append(statement)
    body[:] = kept


def _lifetimes(statements: list[Statement]) -> dict[Variable, range]:
    """Find the statements from each variable's first assignment up to its last use.

    A loop repeats a use, and a function puts it off until its call.
    """
    first: dict[Variable, int] = {}
    last: dict[Variable, int] = {}
    loops: list[range] = []
    read_at = {variable: at for at, statement in enumerate(statements) for variable in statement.reads()}
    for at, statement in enumerate(statements):
        loops = [loop for loop in loops if at in loop]
        for variable in (x for x in statement.reads() if x in first):
            last[variable] = max([at, *[loop.stop for loop in loops if loop.start >= first[variable]]])
        for variable in statement.writes():
            first.setdefault(variable, at)
        if statement.keyword == "for":
            loops.append(range(at, at + 1 + len(list(flat(statement.body)))))
        elif statement.keyword == "def":
            loops.append(range(at, read_at.get(statement.writes()[0], at)))
    return {variable: range(first[variable], end) for variable, end in last.items()}


def _name(body: list[Statement], taken: Iterable[str]) -> None:
    """Spell each variable. Those that are soon done with share a few letters, which also frees their memory."""
    statements = [statement for statement, _ in flat(body)]
    taken, lives, done = set(taken), _lifetimes(statements), set()
    names = Names([*RESERVED, *taken, *_SHORT_NAMES])
    busy_until = {name: 0 for name in _SHORT_NAMES if name not in taken}
    results = statements[-1].reads() if _is_tuple(statements[-1].value) else []
    for at, statement in enumerate(statements):
        for variable in (x for x in statement.writes() if x not in done):
            done.add(variable)
            free = [name for name, end in busy_until.items() if end <= at]
            if variable not in lives and statement.keyword != "def":
                variable.spelling = "_"
            elif variable.pinned or variable in results or len(lives[variable]) > _SHORT_LIFE or not free:
                variable.spelling = names.fresh(variable.hint, "value", _LONGEST_NAME)
            else:
                variable.spelling, busy_until[free[0]] = free[0], lives[variable].stop


def _lines(statement: Statement, indent: str) -> list[str] | None:
    before, after = statement.around()
    if len(line := f"{indent}{before}{_bare(statement.value.resolved())}{after}") <= layout.WIDTH:
        return [line]
    return layout.broken(statement.value, indent, before, after)


def _split(body: list[Statement], indent: str) -> bool:
    """Give the largest operand of each line that cannot be broken a statement of its own. Tells whether one had."""
    kept, changed = [], False
    for statement in body:
        changed |= _split(statement.body, indent + layout.INDENT)
        operands = [] if _lines(statement, indent) else statement.value.resolved().slots()
        shortest = 20 if len(statement.writes()) < 2 else 0  # several targets leave little room
        operands = [slot for slot in operands if _variables(slot.content) and len(str(slot.content)) > shortest]
        operands = [x for x in operands if x.content.resolved().slots() and not str(x.content).startswith(("*", ":"))]
        if operands:
            slot = max(operands, key=lambda slot: len(str(slot.content)))
            part = Variable(next((x.hint for x in statement.writes()), "part"))
            kept.append(Statement(slot.content, part))
            slot.content, changed = part, True
        kept.append(statement)
    body[:] = kept
    return changed


def written(body: list[Statement], taken: Iterable[str], depth: int) -> list[str]:
    """Tidy a body, in which the names ``taken`` mean other things, and write it this many levels deep."""
    _join(body, uses(body), layout.WIDTH - len(layout.INDENT) * depth)
    _name(body, taken)
    while _split(body, layout.INDENT * depth):
        _name(body, taken)
    lives, text = _lifetimes([statement for statement, _ in flat(body)]), list[str]()
    alive = Counter(at for life in lives.values() if len(life) <= _SHORT_LIFE for at in life)
    since, functions = 0, list[int]()  # the levels of those that are open
    for at, (statement, level) in enumerate(flat(body, depth)):
        indent = layout.INDENT * level
        starts_function = statement.keyword == "def" and not (text and text[-1].endswith(":"))
        # A paragraph also ends where branches have met, as after a residual block.
        have_met = level == depth and at - since >= 3 and alive[at - 1] == 1 < alive[at - 2] and not statement.keyword
        if starts_function or have_met or (functions and level <= functions[-1]):
            text, since = [*text, ""], at
        functions = [*[each for each in functions if each < level], *[level] * (statement.keyword == "def")]
        text += _lines(statement, indent) or layout.lines(statement.value, indent, *statement.around())
    return text
