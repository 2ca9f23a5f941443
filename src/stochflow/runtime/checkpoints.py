"""The finished blocks of a slow step, kept where they outlive its job.

A part of a table is kept as a second name for its file. Other results are appended to a file of the
process' own, each after its block's number and its length, so one that was cut short is known.
"""

import hashlib
import json
import shutil
import struct
import time
from collections.abc import Callable, Collection
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import numpy as np

from stochflow.runtime import world
from stochflow.runtime.files import fingerprint, link
from stochflow.runtime.packing import pack, size, unpack
from stochflow.runtime.signs import PASSING
from stochflow.runtime.step import Step
from stochflow.runtime.tables import parts

T = TypeVar("T")
HEAD = struct.Struct("<qq")
QUICK_SECONDS = 1.0  # a step keeps nothing until it has run this long
BYTES_PER_SECOND = 20e6  # a result that is made faster is not worth its disk
SHARE_OF_FREE_DISK = 0.2


@cache  # a process runs one job, which may share out work many times
def _identity(path: Path) -> object:
    if path.is_dir():  # samples, too large to read twice
        return [(part.name, part.stat().st_mtime_ns) for part in parts(path)]
    return fingerprint(path)


class Checkpoints:
    """Of one of a step's maps over `count` blocks, on one rank.

    Of the settings in `regardless`, such as `draws`, only the last block may depend on any.
    """

    def __init__(self, step: Step, call: int, count: int, regardless: Collection[str]) -> None:
        self.step, self.call, self.regardless = step, call, regardless
        self.last, self.home = count - 1 if regardless else None, step.cache / "blocks" / step.name
        self.has_earlier, self.own, self.reused = self.home.is_dir(), uuid4().hex, 0

    @cached_property
    def folder(self) -> Path:
        step = self.step
        inputs = [
            [_identity(each) for each in (paths if isinstance(paths, list) else [paths])]
            for paths in step.inputs.values()
        ]
        settings = {key: step.settings[key] for key in step.settings if key not in self.regardless}
        causes = [step.study, step.seed, step.code, np.__version__, settings, inputs]
        key = hashlib.sha256(json.dumps(causes).encode()).hexdigest()[:32]
        for outdated in set(self.home.glob("*")) - {self.home / key}:
            shutil.rmtree(outdated, ignore_errors=True)  # other ranks do the same
        name = f"{self.call}{PASSING * (not self.regardless)}"
        (folder := self.home / key / name).mkdir(parents=True, exist_ok=True)
        return folder

    @cached_property
    def _places(self) -> dict[int, tuple[Path, int, int]]:
        places = {}
        for path in self.folder.glob("*.results") if self.has_earlier else []:
            with path.open("rb") as file:
                total = path.stat().st_size
                while file.tell() + HEAD.size <= total:
                    block, length = HEAD.unpack(file.read(HEAD.size))
                    if length <= 0 or (end := file.seek(length, 1)) > total:
                        break
                    places[block] = path, end - length, length
        return places

    def _is_wanted(self, block: int) -> bool:
        return block != self.last and time.monotonic() - self.step.started > QUICK_SECONDS

    def result(self, block: int, work: Callable[[int], T]) -> T:
        if block != self.last and block in self._places:
            path, start, length = self._places[block]
            self.reused += 1
            with path.open("rb") as file:
                file.seek(start)
                found: T = unpack(file.read(length))
            return found
        started = time.monotonic()
        result = work(block)
        worth = BYTES_PER_SECOND * (time.monotonic() - started)
        if self._is_wanted(block) and size(result) <= worth:
            self._append(block, pack(result))
        return result

    def _append(self, block: int, content: bytes) -> None:
        """The room is needed for the tables first."""
        with (self.folder / f"{self.own}.results").open("ab") as file:
            room = SHARE_OF_FREE_DISK * shutil.disk_usage(self.folder).free / world.SIZE
            if file.tell() + len(content) < room:
                file.write(HEAD.pack(block, len(content)) + content)

    def part(self, block: int, path: Path, write: Callable[[Path, int], None]) -> None:
        if block != self.last and self.has_earlier and (kept := self.folder / path.name).exists():
            self.reused += 1
            link(kept, path)
            return
        write(path, block)
        if self._is_wanted(block):
            link(path, self.folder / path.name)
