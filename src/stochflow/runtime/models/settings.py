"""The config keys that describe a user's model. Planning imports this, so it imports no NumPy."""

import ast
import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from stochflow.runtime.settings import (
    WHOLE,
    AnyCase,
    InputFile,
    Integer,
    Need,
    OneOrMore,
    Settings,
    existing_file,
)

EXPRESSION = re.compile(r"\{\{.*?\}\}")
Seconds = Annotated[float, Field(gt=0, le=1e8)]


def _words(command: Any) -> Any:
    words = command
    if isinstance(command, str):  # an expression in braces stays whole
        expressions = iter(EXPRESSION.findall(command))
        plain = shlex.split(EXPRESSION.sub("{{}}", command))
        words = [EXPRESSION.sub(lambda _: next(expressions), word) for word in plain]
    if isinstance(words, list) and any(isinstance(word, dict) for word in words):
        raise ValueError('put quotes around each argument with braces, as in "{{ load }}"')
    if isinstance(words, list) and any(word in ("<", ">", "|", "&&", "2>&1") for word in words):
        raise ValueError("no shell runs the command; put < > | and && in a script, and name that")
    return words


class Model(Settings):
    function: str | None = Field(
        None, description="`FILE.py:NAME`. `model: FILE.py:NAME` is short for this."
    )
    study: str | None = Field(None, description="A surrogate study.")
    command: Annotated[list[str], BeforeValidator(_words), Field(min_length=1)] | None = Field(
        None, description="An outside program and its arguments, each a template. No shell runs."
    )
    template: OneOrMore[InputFile] | None = Field(
        None, description="Files that are filled in and written to each run's folder."
    )
    output: str | None = Field(
        None, description="The file that the program writes there. By default, what it prints."
    )
    cores: Integer = Field(1, ge=1, le=100_000, description="Cores that one run uses.")
    timeout: Seconds | None = Field(None, description="In place of the study's.")

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, value: Any) -> Any:
        return {"function": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _is_one_model(self) -> Self:
        if sum(each is not None for each in (self.function, self.study, self.command)) != 1:
            raise ValueError("give one of `function`, `command` and `study`")
        if not self.command and (self.template or self.output):
            raise ValueError("`template` and `output` go with a `command`; add it, or remove them")
        if self.output and (Path(self.output).is_absolute() or ".." in Path(self.output).parts):
            raise ValueError(
                "`output` must lie in the run's own folder; give the file's name alone"
            )
        if self.command and not (
            self.program_files.get(0) or "{{" in self.command[0] or shutil.which(self.command[0])
        ):
            raise ValueError(f"there is no program {self.command[0]}; give its path")
        if self.function is not None:
            _ = self.source
        return self

    @property
    def source(self) -> tuple[Path, str]:
        """A function's file and name."""
        file, _, name = (part.strip() for part in (self.function or "").rpartition(":"))
        if not file.lower().endswith(".py") or not name.isidentifier():
            raise ValueError(
                f"'{self.function}' names no function; write FILE.py:NAME, or {{study: NAME}} for "
                "a surrogate"
            )
        return existing_file(Path(file)), name

    @property
    def run_files(self) -> dict[str, Path]:
        """Each template, under its name in a run's folder."""
        endings = ".template", ".tmpl", ".j2"
        return {
            path.stem if path.suffix in endings else path.name: path for path in self.template or []
        }

    def in_run_folder(self, word: str) -> str | None:
        """A run's own copy of the template or output that a word of the command names."""
        own = {path.resolve(): name for name, path in self.run_files.items()}
        own |= {path.with_name(name): name for path, name in own.items()}
        own |= {
            Path(name).resolve(): name for name in [*self.run_files, *filter(None, [self.output])]
        }
        return own.get(Path(os.path.realpath(os.path.expanduser(word))))  # noqa: PTH111

    @property
    def program_files(self) -> dict[int, Path]:
        """The command's other words that name the user's files, by their place."""
        return {
            place: existing_file(Path(word))
            for place, word in enumerate(self.command or [])
            if not self.in_run_folder(word)
            and (word.startswith("$EXAMPLES/") or os.path.isfile(os.path.expanduser(word)))  # noqa: PTH111, PTH113  a long word would raise
        }

    @property
    def files(self) -> list[Path]:
        files = [self.source[0]] if self.function else [*self.program_files.values()]
        for file in files:
            files += [each for each in _neighbours(file, files[0].parent) if each not in files]
        installed = self.command and 0 not in self.program_files and shutil.which(self.command[0])
        return [*files, *(self.template or []), *([Path(installed)] if installed else [])]


def _neighbours(file: Path, root: Path) -> list[Path]:
    """The modules beside a Python file that it imports: an edit of one changes the model too."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes()))) if file.suffix == ".py" else []
    except (SyntaxError, ValueError):
        return []  # running it gives the message
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            names += [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
    stems = [
        folder.joinpath(*parts[:depth])
        for folder in dict.fromkeys([root, file.parent])
        for parts in (name.split(".") for name in names)
        for depth in range(1, len(parts) + 1)
    ]
    found = (path for stem in stems for path in (stem.with_suffix(".py"), stem / "__init__.py"))
    return [path for path in dict.fromkeys(found) if path.is_file()]


class Running(Settings):
    model: Model = Field(description="`FILE.py:NAME`, `{command: …}` or `{study: NAME}`.")
    vectorized: bool = Field(True, description="Whether a function takes many draws in one call.")
    batch: Annotated[int, Field(ge=1, le=1_000_000), WHOLE] = Field(
        1024, description="Most draws in one call. Ranks share whole calls."
    )
    rename: dict[str, str] = Field(
        {}, description="For an argument of the model, the column that fills it."
    )
    units: dict[str, str] = Field({}, description="By parameter or output. Stored with the tables.")
    files: OneOrMore[InputFile] | None = Field(
        None, description="Other files that the model reads. A program gets a copy of each."
    )
    timeout: Seconds | None = Field(None, description="Seconds after which a run has failed.")

    @property
    def models(self) -> dict[str, Model]:
        return {key: value for key, value in self if isinstance(value, Model)}

    @property
    def model_files(self) -> list[Path]:
        own = (file for model in self.models.values() for file in model.files)
        return list(dict.fromkeys([*own, *(self.files or [])]))

    @property
    def cores_per_run(self) -> int:
        return max(model.cores for model in self.models.values())

    @property
    def needs(self) -> list[Need]:
        models = self.models.items()
        return [Need(key, model.study, ("surrogate",)) for key, model in models if model.study]


class OnFailure(Settings):
    on_failure: AnyCase[Literal["stop", "skip"]] = Field(
        "stop", description="Whether a failed run stops the study, or is counted and shown."
    )
