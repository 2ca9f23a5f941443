"""Finished runs on disk, so that none is paid for twice.

A shelf is a folder for one batch of points. Each process appends to a file of its own there: a
line of JSON with the outputs' names, then a record of floats per run (row, point, outputs). A
record that a kill cut short is passed over, and so is one whose point is no longer asked for.
"""

import json
from pathlib import Path
from uuid import uuid4

import numpy as np

from stochflow.numerics.arrays import Array
from stochflow.runtime.models.outputs import Runs, same_outputs


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder, self.own, self.names = folder, folder / uuid4().hex, list[str]()

    def add(self, rows: Array, points: Array, runs: Runs) -> None:
        content = np.column_stack([rows, points, runs.values]).astype("<f8").tobytes()
        if not self.names:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.names, content = runs.names, json.dumps(runs.names).encode() + b"\n" + content
        same_outputs(self.names, runs.names)
        with self.own.open("ab") as file:
            file.write(content)

    def find(self, points: Array) -> list[tuple[Array, Runs]]:
        """The rows of `points` that have been run, and their runs."""
        found, size = [], points.shape[1]
        for file in sorted(self.folder.glob("*")):
            header, is_whole, content = file.read_bytes().partition(b"\n")
            if is_whole and header.startswith(b"["):
                width = 1 + size + len(names := json.loads(header))
                records = np.frombuffer(content, "<f8", len(content) // (8 * width) * width)
                records = records.reshape(-1, width)
                records = records[records[:, 0] < len(points)]
                rows = records[:, 0].astype(int)
                same = (
                    records[:, 1 : 1 + size].view("<i8")
                    == np.ascontiguousarray(points[rows], "<f8").view("<i8")
                ).all(axis=1)
                if same.any():
                    found.append((rows[same], Runs(names, records[same, 1 + size :])))
        return found
