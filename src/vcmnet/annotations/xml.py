"""Parsing XML within limits, expanding no entities and opening nothing external."""

from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from vcmnet.annotations import limits
from vcmnet.annotations.text import read_bytes
from vcmnet.errors import InputError


def scan_xml(
    path: Path,
    root: str,
    start: Callable[[str, dict[str, str]], object],
    end: Callable[[str], object],
    data: Callable[[str], object] | None = None,
) -> None:
    """Stream the elements to the callbacks. A ValueError from one is reported with its line."""
    content = read_bytes(path, limits.MAX_ANNOTATION_BYTES)
    # Counted beforehand, since the parser builds all of an element's attributes at once.
    if content.count(b"=") > limits.MAX_XML_ATTRIBUTES:
        raise InputError(
            f"{path}: over the limit of {limits.MAX_XML_ATTRIBUTES:,} attributes. Split the file."
        )
    depth = count = 0

    def enter(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth += 1
        count += 1
        if count == 1 and name != root:
            raise ValueError(f"the root element is not {root}. Check the file's extension.")
        if depth > limits.MAX_XML_DEPTH or count > limits.MAX_XML_ELEMENTS:
            raise ValueError(
                f"over the limit of {limits.MAX_XML_ELEMENTS:,} elements, nested "
                f"{limits.MAX_XML_DEPTH} deep. Export the file again, or split it."
            )
        start(name, attributes)

    def leave(name: str) -> None:
        nonlocal depth
        depth -= 1
        end(name)

    # Expat opens an external DTD only through a handler, and it is given none.
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_declarations
    parser.StartElementHandler = enter
    parser.EndElementHandler = leave
    parser.CharacterDataHandler = data
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise InputError(
            f"{path}, line {error.lineno}: the XML is damaged or cut short "
            f"({expat.ErrorString(error.code)}). Export or copy the file again."
        ) from None
    except (ValueError, LookupError) as error:
        raise InputError(f"{path}, line {parser.CurrentLineNumber}: {error}") from None


def read_xml(path: Path, root: str) -> Element:
    builder = TreeBuilder()
    scan_xml(path, root, builder.start, builder.end, builder.data)
    return builder.close()


def _refuse_declarations(name: str, system: str | None, public: str | None, inline: int) -> None:
    if inline:
        raise ValueError(
            "the DOCTYPE declares entities or other markup, which is never expanded. "
            "Remove the part in square brackets, or export the file again."
        )
