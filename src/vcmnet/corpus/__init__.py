"""Which audio and annotations make up a corpus, from a table or a ChildProject dataset."""

from vcmnet.corpus.init import init_folder
from vcmnet.corpus.reading import read_corpus, read_source
from vcmnet.corpus.source import Source

__all__ = ["Source", "init_folder", "read_corpus", "read_source"]
