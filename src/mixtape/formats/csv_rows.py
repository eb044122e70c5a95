"""A table of numbers as people and spreadsheets save it, restated as plain CSV."""

import csv
import re
from collections.abc import Iterable, Iterator

_NUMBER = re.compile(r"[-+]?((\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?f?|inf|infinity|nan)", re.IGNORECASE)
# What programs write for a value that is no number. A first row of these is an example, not a header.
_NO_NAME = re.compile(r"[-+.]?\d.*|[\W_]*|<?n/?a>?|nat|null|none|nil|missing|true|false|#n/a|#\S+[!?]", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
# Marks that can only separate thousands: no-break spaces, or one kind of mark before another.
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?:([\xa0\u202f])\d{3}(?:\1\d{3})*(?:[.,]\d+)?|([.,])\d{3}(?:\2\d{3})*(?!\2)[.,]\d+)"
)
_FLOAT_SUFFIX = re.compile(r"(?<=[\d.])[fF]\b")


def without_float_suffixes(line: str) -> str:
    """Turn ``1.5f``, which MXNet reads, into ``1.5``."""
    return _FLOAT_SUFFIX.sub("", line) if "f" in line or "F" in line else line


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error as error:
        raise ValueError(error) from None
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _delimiter(line: str, width: int) -> str:
    """Choose the first that gives the width or, so that the error makes sense, the first that occurs."""
    present = [mark for mark in (";", ",", "\t") if mark in line]
    if ",\t" not in line and "\t," not in line:  # tabs between numbers, and not as padding
        present.sort(key=lambda mark: mark == ",")
    return next((mark for mark in present if len(_cells(line, mark)) == width), [*present, ","][0])


class _DecimalMarks:
    """Holds a file to one decimal mark, and notices when that might as well separate thousands."""

    def __init__(self, delimiter: str) -> None:
        self._usual = "," if delimiter == ";" else "."
        self._mark, self._is_certain, self._example = "", False, ""

    def with_points(self, cell: str) -> str:
        cell = cell.replace("\N{MINUS SIGN}", "-")
        if grouped := _GROUPED.fullmatch(cell):
            cell = cell.replace(grouped[1] or grouped[2], "")
        for mark in filter(cell.__contains__, ".,"):
            if mark != (self._mark or mark) or cell.count(mark) > 1:
                raise ValueError(f"{cell!r} is ambiguous: save the file with one decimal mark, and none for thousands")
            self._mark, self._example = mark, self._example or cell
            self._is_certain = self._is_certain or mark == self._usual or not _THOUSANDS.fullmatch(cell)
        return cell.replace(",", ".")

    def check(self) -> None:
        if self._mark and not self._is_certain:
            raise ValueError(
                f"{self._example!r} is ambiguous: no number in the file shows whether {self._mark!r} marks decimals or "
                "thousands. Save it with commas between the cells, and with decimal points"
            )


def plain_rows(lines: Iterable[str], width: int, is_last_file: bool) -> Iterator[str]:
    """Yield each row's ``width`` cells with commas between them. A ValueError is about the line that was read last."""
    delimiter, header, empty_rows = "", "", 0
    marks = _DecimalMarks(",")
    for line in lines:
        if "\0" in line:
            raise UnicodeError
        if not line.strip(',;"\t '):
            empty_rows += delimiter in ("", "\t") or bool(line.strip())
            continue
        if not delimiter:
            if line.startswith(("# ", "sep=")):  # NumPy's comments, and Excel's hint
                continue
            cells = _cells(line, _delimiter(line, width))
            is_text = not any(map(_NUMBER.fullmatch, cells)) and not all(map(_NO_NAME.fullmatch, cells))
            if is_text and not header and len(cells) <= width:  # a shorter row is a title above the header
                header, empty_rows = (line, 0) if len(cells) == width else ("", 1)
                continue
            delimiter = _delimiter(line, width)
            if header and width == 1 and delimiter == "," and "," not in header:
                delimiter = "\t"  # the header shows one column, so a comma is part of a number
            marks = _DecimalMarks(delimiter)
        if delimiter == "," and '"' not in line and line.isascii():
            row = line.rstrip(", \t")
        elif line.count('"') % 2:
            raise ValueError("a quotation mark is not closed")
        else:
            row = ",".join(map(marks.with_points, _cells(line, delimiter)))
        if (count := row.count(",") + 1) != width:
            either = ", or else a decimal comma: that is ambiguous without a header" * (width == 1 and delimiter == ",")
            raise ValueError(f"it has {count} cell(s){either}")
        if empty_rows:
            raise ValueError("a row before it holds no numbers, and leaving that out would shift the rows after it")
        yield without_float_suffixes(row)
    marks.check()
    if empty_rows and not is_last_file:
        raise ValueError("it holds no numbers, and leaving it out would shift the rows of the next file")
