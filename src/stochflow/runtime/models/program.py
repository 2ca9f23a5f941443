"""An outside program as a model: templates in, a run in a folder of its own, numbers out."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
import jinja2.meta
import jinja2.sandbox
import numpy as np
import psutil

from stochflow.errors import InputError
from stochflow.runtime.models.output_files import parse_output
from stochflow.runtime.models.outputs import RunError, RunTimeoutError
from stochflow.runtime.models.settings import Model
from stochflow.runtime.signs import RANKS_VARIABLE

SHOWN_LINES, SHOWN_BYTES, MOST_FOLDERS_KEPT = 12, 2000, 20
# A solver that uses MPI would take these for an invitation to join our job.
LAUNCHER_VARIABLES = (
    RANKS_VARIABLE,
    "PMI_",
    "PMIX_",
    "OMPI_COMM_",
    "OMPI_MCA_ess",
    "HYDRA_",
    "MPI_LOCAL",
    "MPIR_CVAR_CH3",
)
SCRIPTS = {".py", ".sh", ".bash", ".r", ".m", ".jl", ".pl", ".rb", ".js", ".lua", ".tcl", ".jar"}


def _environment() -> jinja2.Environment:
    """Braces alone are special. `{#` may be the solver's own, so templates have no comments."""
    environment = jinja2.sandbox.SandboxedEnvironment(
        undefined=jinja2.StrictUndefined, keep_trailing_newline=True, comment_start_string="{#{#"
    )
    environment.globals["python"] = sys.executable
    return environment


class Program:
    optional: Sequence[str] = ()
    takes_any = False

    def __init__(self, model: Model, files: Sequence[Path], scratch: Path, timeout: float | None):
        self.model, self.scratch, self.timeout = model, scratch, timeout
        self.label, self.arguments = "the command and its templates", list[str]()
        shutil.rmtree(scratch, ignore_errors=True)  # of an earlier job
        # Code runs in its place, beside what it imports. A run might write to any other file.
        named = model.program_files
        code = {
            k: path
            for k, path in named.items()
            if not k
            or path.suffix.lower() in SCRIPTS
            or (os.access(path, os.X_OK) and not path.suffix)
        }
        self.files = list(dict.fromkeys([*files, *(named[k] for k in named if k not in code)]))
        copied = [path.name for path in self.files] + list(model.run_files)
        if len(set(copied)) < len(self.files) + len(model.template or []):
            raise InputError(
                "two of the program's files and templates have the same name; rename one"
            )
        paths = {k: path.name for k, path in named.items()} | {
            k: str(path.absolute()) for k, path in code.items()
        }
        self.words = [
            paths.get(k) or model.in_run_folder(word) or self._template(word, "`command`")
            for k, word in enumerate(model.command or [])
        ]
        self.templates = {
            # Bytes pass through as they are, whatever the solver's encoding.
            name: self._template(path.read_text("utf-8-sig", "surrogateescape"), str(path))
            for name, path in model.run_files.items()
        }
        threads = {f"{each}_NUM_THREADS": str(model.cores) for each in ("OMP", "OPENBLAS", "MKL")}
        own = {key: os.environ[key] for key in os.environ if not key.startswith(LAUNCHER_VARIABLES)}
        self.variables = own | threads

    def _template(self, text: str, place: str) -> jinja2.Template:
        environment = _environment()
        try:
            self.arguments += sorted(
                jinja2.meta.find_undeclared_variables(environment.parse(text)) - set(self.arguments)
            )
            return environment.from_string(text)
        except jinja2.TemplateSyntaxError as error:
            raise InputError(
                f"{place}, line {error.lineno}: {error.message}; correct the template"
            ) from None

    def __call__(self, arguments: Mapping[str, Any]) -> Any:
        self.scratch.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="run-", dir=self.scratch))
        try:
            self._run(self._prepare(folder, arguments), folder)
            result = self._result(folder)
        except RunError as error:
            kept = len(list(self.scratch.iterdir())) <= MOST_FOLDERS_KEPT
            output = _ending(folder / ".stderr") or _ending(folder / ".stdout")
            if not kept:
                shutil.rmtree(folder)
            error.args = (f"{error}\n{output}".strip(),)
            error.add_note(f"Its files are in {folder}" if kept else "")
            raise
        shutil.rmtree(folder)
        return result

    def _prepare(self, folder: Path, arguments: Mapping[str, Any]) -> list[str]:
        values = {name: np.asarray(value).tolist() for name, value in arguments.items()}
        for path in self.files:
            shutil.copy(path, folder)
        try:
            for name, template in self.templates.items():
                (folder / name).write_text(template.render(values), "utf-8", "surrogateescape")
            return [word if isinstance(word, str) else word.render(values) for word in self.words]
        except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError) as error:
            raise InputError(f"a template cannot be filled in ({error}); correct it") from None

    def _run(self, command: list[str], folder: Path) -> None:
        with (folder / ".stdout").open("wb") as stdout, (folder / ".stderr").open("wb") as stderr:
            try:
                process = psutil.Popen(
                    command,
                    cwd=folder,
                    env=self.variables,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                )
            except OSError as error:
                raise InputError(
                    f"{command[0]} cannot be started ({error.strerror}); make it executable, or "
                    "put its interpreter first in `command`"
                ) from None
        try:
            status = process.wait(self.timeout) or 0
        except psutil.TimeoutExpired:
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            process.wait()
            raise RunTimeoutError(self.timeout or 0) from None
        if status < 0:
            raise RunError(f"it was ended by a signal ({signal.strsignal(-status)})")
        if status:
            raise RunError(f"it exited with status {status}")

    def _result(self, folder: Path) -> Any:
        path, place = (
            folder / (self.model.output or ".stdout"),
            self.model.output or "what it printed",
        )
        if not path.is_file():
            raise RunError(f"it wrote no {place}")
        try:
            return parse_output(path)
        except ValueError as error:
            raise RunError(
                f"{place} cannot be read ({str(error).replace(str(path), place)})"
            ) from None


def _ending(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - SHOWN_BYTES, 0))
        return "\n".join(file.read().decode(errors="replace").splitlines()[-SHOWN_LINES:])
