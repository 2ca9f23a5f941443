"""The files of `stochflow init`."""

from stochflow.runtime.files import EXAMPLES


def starter_files() -> dict[str, bytes]:
    return {"dynamics.yaml": (EXAMPLES / "frame.yaml").read_bytes()}
