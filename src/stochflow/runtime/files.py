"""Writing files so that a reader finds the whole of one or none of it."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def partial(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A place to write a file or folder, which moves to `path` if the block ends well."""
    scratch = partial(path)
    remove(scratch)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
        if path.is_dir():
            remove(path)
        scratch.replace(path)
    finally:
        with suppress(OSError):  # another rank may still write there, and that is not the error
            remove(scratch)


def link(source: Path | str, target: Path | str) -> None:
    """Give a file a second name or, on a file system without hard links, copy it."""
    try:
        os.link(source, target)
    except OSError:
        with atomic(Path(target)) as scratch:
            shutil.copyfile(source, scratch)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def fingerprint(path: Path) -> str:
    if path.is_dir():
        parts = sorted(path.rglob("*.parquet"))
        return hashlib.sha256("".join(map(fingerprint, parts)).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprints(paths: Iterable[Path], label: Callable[[str], str] = str) -> dict[str, str]:
    """The record of a study's input files, each under the label of its path."""
    return {
        label(str(path).replace(str(EXAMPLES), "$EXAMPLES")): fingerprint(path) for path in paths
    }
