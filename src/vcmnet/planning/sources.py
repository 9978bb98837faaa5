"""The corpus that a config names."""

from vcmnet.config.schema import Config
from vcmnet.corpus import read_corpus
from vcmnet.corpus.source import Source
from vcmnet.errors import InputError
from vcmnet.planning.digests import code_digest, digest
from vcmnet.synthetic.layout import plan_sources


def synthetic_folder(config: Config) -> str:
    """Named after its settings and generator, so that two corpora never share features."""
    version = digest([config.synthetic.model_dump(), code_digest("jobs.synthetic")])
    return f"{config.cache}/synthetic/{version[:8]}"


def corpus_sources(config: Config) -> list[Source]:
    if config.recordings is None:
        return plan_sources(config.synthetic, synthetic_folder(config))
    sources = read_corpus(config.recordings, config.readers)
    # A corpus need not give ages, but a mistyped column would pool rows that were meant apart.
    for column in sorted(set(config.measures.by) - {"age_months"}):
        if not any(column in source.extra for source in sources):
            known = sorted({name for source in sources for name in source.extra})
            raise InputError(
                f"{config.recordings}: has no column `{column}`, which `measures.by` names. "
                f"Its own columns are: {', '.join(known) or 'none'}."
            )
    return sources
