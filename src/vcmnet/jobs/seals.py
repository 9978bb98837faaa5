"""Records beside the workflow's outputs, so that a damaged or stale one is noticed before use."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from vcmnet.files import PathLike, read_json, write_json

PREFIX = ".seal."
# People open these and save them again, which is no damage.
DOCUMENTS = {".csv", ".tsv", ".html", ".md", ".txt", ".yaml", ".eaf", ".its", ".textgrid"}


def seal(paths: Iterable[PathLike], params_digest: str) -> None:
    """Record the size and checksum of each output, a file or a folder, in a hidden sidecar."""
    for output in map(Path, paths):
        files = sorted(output.rglob("*")) if output.is_dir() else [output]
        record = {
            str(file.relative_to(output)): {"stamp": _stamp(file), "crc32": _checksum(file)}
            for file in files
            if file.is_file()
            and not file.name.startswith(".")
            and file.suffix.lower() not in DOCUMENTS
        }
        write_json(_sidecar(output), {"params": params_digest, "files": record})


def is_stale(output: PathLike, params_digest: str) -> bool:
    """Whether `output` was sealed by a job with other params."""
    try:
        return bool(read_json(_sidecar(Path(output)))["params"] != params_digest)
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError):
        return False


def sealed_outputs(folder: PathLike) -> Iterator[Path]:
    """Every output under `folder` that a job has sealed, whether or not it still exists."""
    for parent, subfolders, names in os.walk(folder):
        outputs = {name.removeprefix(PREFIX) for name in names if name.startswith(PREFIX)}
        subfolders[:] = [name for name in subfolders if name not in outputs]
        yield from (Path(parent, name) for name in sorted(outputs))


def is_intact(output: Path) -> bool:
    """Whether `output` is as its job left it. Files with unchanged timestamps are not read."""
    touched = False
    try:
        record = read_json(_sidecar(output))
        for name, sealed in record["files"].items():
            stamp = _stamp(output / name)
            if stamp == sealed["stamp"]:
                continue
            if stamp[0] != sealed["stamp"][0] or _checksum(output / name) != sealed["crc32"]:
                return False
            sealed["stamp"], touched = stamp, True
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError):
        return False
    if touched:
        # This only saves reading the file next time, so a read-only folder is no obstacle.
        with suppress(OSError):
            write_json(_sidecar(output), record)
    return True


def _sidecar(output: Path) -> Path:
    return output.with_name(PREFIX + output.name)


def _stamp(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
