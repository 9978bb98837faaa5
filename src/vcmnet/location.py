"""Where the workflow's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def workflow_root() -> Path:
    """The folder of the Snakefile: inside an installed wheel, or the top of a checkout."""
    bundled = PACKAGE / "bundled"
    return bundled if bundled.is_dir() else PACKAGE.parents[1]
