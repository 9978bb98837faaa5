"""Annotations in CSV. The header tells the three layouts apart."""

from pathlib import Path

from vcmnet.annotations import childproject, rttm
from vcmnet.annotations.codes import typed_label
from vcmnet.annotations.limits import check_vocalisations
from vcmnet.annotations.request import Request
from vcmnet.annotations.segment import Annotation, Segment
from vcmnet.annotations.table import Table, find_header, read_table
from vcmnet.annotations.text import decode
from vcmnet.annotations.times import parse_ms
from vcmnet.errors import InputError

LAYOUTS = {
    "childproject": childproject.COLUMNS,
    "vtc_csv": rttm.VTC_COLUMNS,
    "csv": ("onset_ms", "offset_ms"),
}
_HEAD_BYTES = 8192


def layout_of(columns: set[str]) -> str:
    return next((name for name, needed in LAYOUTS.items() if columns.issuperset(needed)), "")


def peek_layout(path: Path) -> str:
    """The layout that a file's first lines show, or "" if they show none or cannot be read."""
    if not path.is_file():
        return ""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        # The head can end inside a character.
        lines = decode(head, path, errors="replace").splitlines()
    except (OSError, InputError):
        return ""
    header = find_header(lines, lambda columns: bool(layout_of(columns)))
    return layout_of(set(header[2])) if header else ""


def read_csv(request: Request) -> Annotation:
    table = read_table(request.path, *LAYOUTS.values())
    match layout_of(set(table.columns)):
        case "childproject":
            annotation = childproject.read_converted(request, table)
        case "vtc_csv":
            annotation = rttm.read_turns(request, rttm.vtc_turns(table))
        case _:
            annotation = _read_plain(request, table)
    if table.problems:
        raise InputError(*table.problems)
    return annotation


def _read_plain(request: Request, table: Table) -> Annotation:
    if "label" not in table.columns:
        request.note("it has no label column, so its vocalisations are unlabelled.")
    segments: list[Segment] = []
    for line, row in table.rows:
        check_vocalisations(len(segments))
        try:
            onset, offset = (parse_ms(row[column], column) for column in LAYOUTS["csv"])
            segments.append(Segment(onset, offset, typed_label(row.get("label", ""))))
        except ValueError as error:
            table.problems.append(f"{request.path}, line {line}: {error}")
    return Annotation(segments)
