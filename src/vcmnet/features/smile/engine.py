"""One openSMILE engine, reset between signals: most of a short call to `Smile` is set-up.

Its sinks write files. Those that call back into Python look up every feature's name at each
reset, in a time that is quadratic in their number, as does joining levels before a sink.
"""

import errno
import importlib.util
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from vcmnet.audio import SAMPLE_RATE, to_pcm16

_SOURCE = "extsource"
_ERRORS_ONLY = 1
# Each reset allocates these buffers anew, so they start at a vocalisation's length, and grow.
_CONTOUR_BUFFERS = {"nT": 128, "growDyn": 1, "isRb": 0}


def run_levels(
    configs: Sequence[str], groups: Sequence[Sequence[str]], signals: Iterable[np.ndarray]
) -> Iterator[list[np.ndarray]]:
    """For each signal and group, [frames, width]: its levels side by side, cut to the shortest."""
    inputs = [";".join(levels) for levels in groups]
    with _engine(configs, inputs, "cDatadumpSink") as (engine, folder):
        dumps = [folder / f"sink{sink}" for sink in range(len(groups))]
        for signal in signals:
            if not engine.external_audio_source_write_data(_SOURCE, to_pcm16(signal).tobytes()):
                raise RuntimeError(f"openSMILE refused a signal of {len(signal)} samples")
            engine.external_audio_source_set_eoi(_SOURCE)
            engine.run()
            with ExitStack() as stack:
                # A reset completes each file, then starts another under its name.
                files = [stack.enter_context(dump.open("rb", buffering=0)) for dump in dumps]
                for dump in dumps:
                    dump.unlink()
                engine.reset()
                contents = [file.read() for file in files]
            yield [_parse_dump(content, folder) for content in contents]


def level_names(configs: Sequence[str], levels: Sequence[str]) -> list[str]:
    with _engine(configs, levels, "cExternalSink") as (engine, _):
        return [
            engine.external_sink_get_element_name(f"sink{sink}", index)
            for sink in range(len(levels))
            for index in range(engine.external_sink_get_num_elements(f"sink{sink}"))
        ]


def _parse_dump(content: bytes, folder: Path) -> np.ndarray:
    """Floats: the width, the number of frames, then the frames."""
    values = np.frombuffer(content, np.float32, len(content) // 4)
    # openSMILE does not report a failed write.
    if len(values) < 2 or len(values) != 2 + int(values[0]) * int(values[1]):
        raise OSError(errno.ENOSPC, "openSMILE could not write. Is the disk full?", str(folder))
    if len(values) == 2:
        raise ValueError("openSMILE has no features for a signal under 60 ms")
    return values[2:].reshape(-1, int(values[0])).copy()


@contextmanager
def _engine(configs: Sequence[str], inputs: Sequence[str], kind: str) -> Iterator[tuple[Any, Path]]:
    # The binding takes only ASCII paths, and configs give a meaning to some punctuation.
    parent = None if re.fullmatch(r"[\w/.-]+", tempfile.gettempdir(), re.ASCII) else "/tmp"
    with tempfile.TemporaryDirectory(prefix="vcmnet-", dir=parent) as name:
        folder = Path(name)
        stock = folder / "stock"
        stock.symlink_to(_package_core() / "config")
        config = folder / "engine.conf"
        config.write_text(_config_text(configs, inputs, kind, folder))
        buffers = folder / "buffers.conf.inc"
        buffers.write_text(
            "".join(f"writer.levelconf.{k}={v}\n" for k, v in _CONTOUR_BUFFERS.items())
        )
        options = {
            "sampleRate": SAMPLE_RATE,
            "bufferModeConf": buffers,
            "bufferModeRbConf": stock / "shared/BufferModeRb.conf.inc",
            "frameModeFunctionalsConf": stock / "shared/FrameModeFunctionals.conf.inc",
        }
        engine = _binding().OpenSMILE()
        try:
            engine.initialize(str(config), options, loglevel=_ERRORS_ONLY)
            yield engine, folder
        finally:
            engine.free()


def _config_text(configs: Sequence[str], inputs: Sequence[str], kind: str, folder: Path) -> str:
    manager = "[componentInstances:cComponentManager]"
    lines = [manager, "instance[dataMemory].type=cDataMemory", "printLevelStats=0"]
    for name in ("shared/standard_external_wave_input", *configs):
        lines.append(f"\\{{{folder}/stock/{name}.conf.inc}}")
    for sink, levels in enumerate(inputs):
        lines += [manager, f"instance[sink{sink}].type={kind}"]
        lines += [f"[sink{sink}:{kind}]", f"reader.dmLevel={levels}"]
        if kind == "cDatadumpSink":
            lines.append(f"filename={folder}/sink{sink}")
    return "\n".join(lines) + "\n"


def _package_core() -> Path:
    spec = importlib.util.find_spec("opensmile")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'opensmile'")
    return Path(spec.origin).parent / "core"


@cache
def _binding() -> Any:
    """The package's ctypes module alone. Importing the package would bring all of audinterface."""
    spec = importlib.util.spec_from_file_location("opensmile_lib", _package_core() / "lib.py")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
