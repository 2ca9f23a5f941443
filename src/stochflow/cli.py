"""The `stochflow` command."""

import argparse
import io
import os
import shlex
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from stochflow.config import KINDS
from stochflow.errors import ERROR_MARK, InputError, as_printed
from stochflow.launch import run
from stochflow.reference import reference, schema
from stochflow.runtime.files import atomic


def init(kind: str) -> None:
    files: dict[str, bytes] = import_module(f"stochflow.{kind}.example").starter_files()
    if existing := [name for name in files if Path(name).exists()]:
        raise InputError(f"{existing[0]} exists already; move it, or work in another folder")
    for name, content in files.items():
        with atomic(Path(name)) as scratch:
            scratch.write_bytes(content)
    print(f"Wrote {' and '.join(files)}. Next: stochflow run {next(iter(files))}")


def check(file: Path) -> None:
    from stochflow import checking  # imports NumPy, which a run's start does without

    if faults := checking.check(file):
        sys.exit("\n".join(f"{ERROR_MARK}{as_printed(InputError(each))}" for each in faults))
    print(f"No problem found. Next: stochflow run {shlex.quote(str(file))}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "stochflow", description="From measurements to a probability model."
    )
    parser.add_argument("--version", action="version", version=version("stochflow"))
    commands = parser.add_subparsers(dest="command", required=True)
    running = commands.add_parser("run", help="run a config's studies, writing results/ here")
    running.add_argument("file", type=Path, help="the config")
    running.add_argument("flags", nargs=argparse.REMAINDER, help="passed on to Snakemake")
    checking = commands.add_parser("check", help="read a config and its inputs, and run nothing")
    checking.add_argument("file", type=Path, help="the config")
    starting = commands.add_parser("init", help="write a commented config and a sample input")
    starting.add_argument("kind", type=str.lower, choices=KINDS)
    listing = commands.add_parser("reference", help="list every config key")
    listing.add_argument("--schema", action="store_true", help="as JSON Schema")
    return parser


def main() -> None:
    arguments = _parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack signs such as ° and ×
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments.command == "run":
            run(arguments.file, arguments.flags)
        elif arguments.command == "check":
            check(arguments.file)
        elif arguments.command == "init":
            init(arguments.kind)
        else:
            print(schema() if arguments.schema else reference(), end="")
    except InputError as error:
        sys.exit(f"{ERROR_MARK}{error}.")
    except BrokenPipeError:  # as into `head`; a normal exit would try to write once more
        os._exit(1)
