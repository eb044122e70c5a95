"""Breaking an expression into lines, where formatters would."""

from mixtape.export.pytorch.text.expressions import Expr

WIDTH, INDENT = 88, "    "


def broken(expression: Expr, indent: str, before: str = "", after: str = "") -> list[str] | None:
    """Write an expression in lines that fit, by opening its last brackets. Returns None if that does not do."""
    expression = expression.resolved()
    if len(line := f"{indent}{before}{expression}{after}") <= WIDTH:
        return [line]
    head, brackets, inner = expression.head(), expression.brackets, indent + INDENT
    first, last = f"{indent}{before}{head}{brackets[:1]}", f"{indent}{brackets[1:]}{after}"
    if not expression.items or "(" in head or len(first) > WIDTH:
        return None
    if head and len(line := inner + ", ".join(map(str, expression.items))) <= WIDTH:
        return [first, line, last]
    if head and brackets != "()":
        return None
    comma = "" if head and len(expression.items) == 1 else ","
    rows = [broken(item.content, inner, item.prefix, comma) for item in expression.items]
    return None if None in rows else [first, *[line for row in rows for line in row or ()], last]


def lines(expression: Expr, indent: str, before: str = "", after: str = "") -> list[str]:
    """``broken``, or else within parentheses, or else in one long line."""
    if found := broken(expression, indent, before, after):
        return found
    if before and (found := broken(expression, indent + INDENT)):
        return [f"{indent}{before}(", *found, f"{indent}){after}"]
    return [f"{indent}{before}{expression}{after}"]
