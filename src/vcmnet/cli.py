"""The `vcmnet` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import csv
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from vcmnet.errors import InputError
from vcmnet.location import workflow_root

if TYPE_CHECKING:
    from vcmnet.config.schema import Config


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    try:
        if argv[:1] == ["run"]:
            _run(argv[1:])
        arguments = _parser().parse_args(argv)
        arguments.action(arguments)
    except BrokenPipeError:
        os._exit(0)  # The reader of our output, such as `head`, has seen enough.
    except (InputError, OSError) as error:
        sys.exit(str(error))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vcmnet", description="Classify infant vocalisations in daylong recordings."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="run the workflow here; takes Snakemake's arguments")

    init = commands.add_parser("init", help="pair a folder's audio and annotations in a table")
    init.add_argument("folder")
    init.set_defaults(action=_init)

    check = commands.add_parser("check", help="list problems with the inputs, and what is usable")
    check.set_defaults(action=_check)

    segments = commands.add_parser("segments", help="print a file's key-child vocalisations")
    segments.add_argument("file")
    segments.set_defaults(action=_segments)

    classify = commands.add_parser("classify", help="classify the vocalisations of one recording")
    classify.add_argument("audio")
    classify.add_argument("annotation")
    classify.add_argument("--model", required=True, metavar="FOLDER")
    classify.add_argument(
        "--offset-ms", type=int, default=0, help="where the annotation's time zero is in the audio"
    )
    classify.set_defaults(action=_classify)

    for command in (segments, classify):
        command.add_argument("--filter", default="", help="the recording, in a file of several")
    for command in (check, segments, classify):
        command.add_argument("--configfile", metavar="FILE", help="default: ./config.yaml, if any")
    return parser


def _own_config() -> Path | None:
    """The config.yaml of this folder, unless it is the workflow's file of defaults."""
    path = Path("config.yaml")
    return path if path.is_file() and not path.samefile(workflow_root() / path) else None


def _config(arguments: argparse.Namespace) -> "Config":
    from vcmnet.config.load import load_config, read_layer

    path = arguments.configfile or _own_config()
    return load_config(read_layer(path), str(path)) if path else load_config()


def _run(arguments: list[str]) -> None:
    command = ["-m", "snakemake", "--snakefile", str(workflow_root() / "Snakefile"), *arguments]
    if own := _own_config():
        # Snakemake keeps only the last --configfile option, so ours joins the user's as its base.
        given = [n for n, word in enumerate(command) if word in ("--configfile", "--configfiles")]
        if given:
            command.insert(given[-1] + 1, str(own))
        else:
            command[2:2] = ["--configfile", str(own)]
    os.execv(sys.executable, [sys.executable, *command])


def _init(arguments: argparse.Namespace) -> None:
    from vcmnet.corpus import init_folder

    print(init_folder(arguments.folder))


def _check(arguments: argparse.Namespace) -> None:
    from vcmnet.check import check_corpus

    summary, problems = check_corpus(_config(arguments))
    print(summary)
    if problems:
        raise InputError(f"\n{len(problems)} problem(s):", *problems)


def _segments(arguments: argparse.Namespace) -> None:
    from vcmnet.annotations import read_annotation
    from vcmnet.tables import inert

    readers = _config(arguments).readers
    segments = read_annotation(arguments.file, readers, filter=arguments.filter).segments
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["onset_ms", "offset_ms", "label"])
    writer.writerows(map(inert, segment[:3]) for segment in segments if not segment.problem)
    for problem in (segment.problem for segment in segments if segment.problem):
        print(f"{arguments.file}: left out a vocalisation: {problem}", file=sys.stderr)


def _classify(arguments: argparse.Namespace) -> None:
    from vcmnet.prediction.recording import classify
    from vcmnet.tables import csv_text

    table = classify(
        arguments.audio,
        arguments.annotation,
        arguments.model,
        offset_ms=arguments.offset_ms,
        filter=arguments.filter,
        config=_config(arguments),
    )
    sys.stdout.write(csv_text(table))
