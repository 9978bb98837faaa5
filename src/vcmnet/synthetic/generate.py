"""Writing the built-in corpus."""

import csv
import io
import logging
import zlib
from pathlib import Path

import numpy as np

from vcmnet.config.synthetic import SyntheticSettings
from vcmnet.files import PathLike, atomic, write_text
from vcmnet.synthetic.formats import WRITERS
from vcmnet.synthetic.layout import SITES, TABLE_NAME, Child, plan_children
from vcmnet.synthetic.script import Script, write_script
from vcmnet.synthetic.sound import write_audio

logger = logging.getLogger(__name__)


def write_corpus(settings: SyntheticSettings, folder: PathLike) -> None:
    """Write every file that `layout.plan_sources` names, and the table that lists them."""
    root = Path(folder)
    children = plan_children(settings)
    for child in children:
        logger.info("Synthesising recording %d of %d", child.number + 1, len(children))
        script = script_of(child, settings)
        with atomic(root / child.audio) as scratch:
            write_audio(scratch, child, script, _stream(settings, child, "audio"))
        for name in child.formats:
            with atomic(root / child.annotation(name)) as scratch:
                WRITERS[name](scratch, child, script, _stream(settings, child, name))
    write_text(root / TABLE_NAME, _table(children))


def script_of(child: Child, settings: SyntheticSettings) -> Script:
    """What truly happens in this child's recording."""
    return write_script(child, settings, _stream(settings, child, "script"))


def _stream(settings: SyntheticSettings, child: Child, purpose: str) -> np.random.Generator:
    # A stream per file: adding a child or an annotation leaves the other files as they were.
    return np.random.default_rng([settings.seed, child.number, zlib.crc32(purpose.encode())])


def _table(children: list[Child]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["child", "audio", "annotation", "age_months", "corpus"])
    writer.writerows(
        [child.name, child.audio, child.annotation(name), child.age_months, SITES[child.site]]
        for child in children
        for name in child.formats
    )
    return text.getvalue()
