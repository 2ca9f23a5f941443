"""The config file: reading it, validating it, and saying in one sentence what is wrong with it."""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Self, get_args

import yaml
from pydantic import AfterValidator, Discriminator, Field, Tag, ValidationError, model_validator
from pydantic_core import ErrorDetails

from stochflow.calibration.settings import CalibrationStudy
from stochflow.deconvolution.settings import DeconvolutionStudy
from stochflow.design.settings import DesignStudy
from stochflow.dynamics.settings import DynamicsStudy
from stochflow.errors import InputError
from stochflow.field.settings import FieldStudy
from stochflow.homogenization.settings import HomogenizationStudy
from stochflow.propagation.settings import PropagationStudy
from stochflow.runtime.settings import Integer, Settings, refuse_placeholders
from stochflow.surrogate.settings import SurrogateStudy

LONGEST_SETTINGS = 120_000  # Linux passes no argument of over 128 kB to a job


def _kind(study: Any) -> str | None:
    kind = study.get("kind") if isinstance(study, Mapping) else getattr(study, "kind", None)
    return None if kind is None else str(kind).strip().lower()


Studies = (
    Annotated[FieldStudy, Tag("field")]
    | Annotated[HomogenizationStudy, Tag("homogenization")]
    | Annotated[DeconvolutionStudy, Tag("deconvolution")]
    | Annotated[DynamicsStudy, Tag("dynamics")]
    | Annotated[PropagationStudy, Tag("propagation")]
    | Annotated[SurrogateStudy, Tag("surrogate")]
    | Annotated[CalibrationStudy, Tag("calibration")]
    | Annotated[DesignStudy, Tag("design")]
)
KINDS: dict[str, type[Settings]] = {
    tag.tag: model for model, tag in map(get_args, get_args(Studies))
}


def nested_settings(model: type[Settings]) -> dict[str, type[Settings]]:
    """The groups of keys that stand under a model's keys."""

    def within(hint: Any) -> list[type[Settings]]:
        if isinstance(hint, type) and issubclass(hint, Settings):
            return [hint]
        return [found for part in get_args(hint) for found in within(part)]

    groups = {key: within(field.annotation) for key, field in model.model_fields.items()}
    return {key: found[0] for key, found in groups.items() if len(found) == 1}


def _folder_name(name: str) -> str:
    refuse_placeholders(name)
    fits = re.fullmatch(r"[^./\\][^/\\]{0,99}", name) and name.isprintable()
    if not fits or name != name.strip() or name == "index.html":
        raise ValueError(
            "the name cannot be a folder's; use at most 100 characters, without / \\ or a "
            "leading dot"
        )
    return name


def _results_folder(path: Path) -> Path:
    refuse_placeholders(str(path))
    return path.expanduser()


class Config(Settings):
    seed: Integer = Field(1, description="Seed of every random number.")
    results_dir: Annotated[Path, AfterValidator(_results_folder)] = Field(
        Path("results"), description="Where the studies' folders go."
    )
    studies: dict[
        Annotated[str, AfterValidator(_folder_name)], Annotated[Studies, Discriminator(_kind)]
    ] = Field(min_length=1, description="Each study's settings, under its name.")

    @model_validator(mode="after")
    def _inputs_are_not_outputs(self) -> Self:
        for name, study in self.studies.items():
            folder = (self.results_dir / name).resolve()
            for path in study.user_files:
                if path.suffix == ".parquet" and path.resolve().parent == folder:
                    raise ValueError(
                        f"study '{name}' may overwrite its input {path}; move the file"
                    )
        return self

    @model_validator(mode="after")
    def _settings_fit_a_command(self) -> Self:
        for name, study in self.studies.items():
            if len(json.dumps(study.model_dump(mode="json"))) > LONGEST_SETTINGS:
                raise ValueError(
                    f"the settings of study '{name}' pass {LONGEST_SETTINGS:,} characters; move "
                    "long lists to files, or split it"
                )
        return self

    @model_validator(mode="after")
    def _studies_can_be_ordered(self) -> Self:
        for name, study in self.studies.items():
            for key, other, kinds in study.needs:
                place, wanted = f"`{key}` of study '{name}'", " or ".join(kinds)
                if other not in self.studies:
                    close = get_close_matches(other, self.studies, 1)
                    remedy = f"write '{close[0]}' if that is meant" if close else "add it"
                    raise ValueError(f"{place} names '{other}', which is no study here; {remedy}")
                if (kind := self.studies[other].kind) not in kinds:
                    raise ValueError(
                        f"{place} names '{other}', a {kind} study; name a {wanted} one"
                    )
        graph = {name: [need.study for need in each.needs] for name, each in self.studies.items()}
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            cycle = " → ".join(error.args[1])
            raise ValueError(f"the studies form a cycle, {cycle}; break it") from None
        return self


class _UniqueKeyLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"the key '{key.value}' is repeated", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_config(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(path.read_text(encoding="utf-8-sig"), _UniqueKeyLoader)
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}; check the path, or make one with `stochflow init`"
        ) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{path}, line {line}: {error.problem}; correct it, indenting with spaces"
        ) from None
    except (UnicodeDecodeError, yaml.YAMLError):
        raise InputError(f"{path} is not UTF-8 text; save it again as UTF-8") from None
    except ValueError as error:
        raise InputError(f"{path} holds an impossible date ({error}); correct it") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} lists no `studies`; see the example that `stochflow init` writes")
    return content


def validate_config(content: Mapping[str, Any]) -> Config:
    try:
        return Config.model_validate(content)
    except ValidationError as error:
        # A misspelt key also makes the right one missing.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise InputError(_sentence(first)) from None


def _sentence(error: ErrorDetails) -> str:
    location, subject = error["loc"], "config"
    owner: type[Settings] = Config
    if location[:1] == ("studies",) and len(location) > 1:
        subject, location = f"study '{location[1]}'", location[2:]
        if location and location[0] in KINDS:
            owner, location = KINDS[str(location[0])], location[1:]
    if error["type"] == "union_tag_not_found":
        return f"{subject}: the key `kind` is missing; add it, as one of {', '.join(KINDS)}"
    if error["type"] == "union_tag_invalid":
        given = repr(error["input"]["kind"])[:60]
        return f"{subject}, key `kind`: {given} will not do; choose from {', '.join(KINDS)}"
    keys = [key for key in location if isinstance(key, str) and key.strip() and key != "[key]"]
    if error["type"] in ("extra_forbidden", "invalid_key"):
        for key in keys[:-1]:
            owner = nested_settings(owner).get(key, owner)
        known = {key.lower(): key for key in owner.model_fields}
        close = [known[key] for key in get_close_matches(str(location[-1]).lower(), known, 1)]
        remedy = (
            f"write `{close[0]}` if that is meant"
            if close
            else "`stochflow reference` lists the keys"
        )
        return f"{subject}: there is no key `{location[-1]}`; {remedy}"
    if error["type"] == "missing" and isinstance(location[-1], str):
        return f"{subject}: the key `{'.'.join(keys)}` is missing; add it"
    place = f"{subject}, key `{'.'.join(keys)}`" if keys else subject
    if error["type"] == "value_error":
        return f"{place}: {error['ctx']['error']}"
    given = "an empty value" if error["input"] is None else repr(error["input"])[:60]
    wanted = re.sub(r"^\w+ should", "it should", error["msg"]).partition(" or instance")[0]
    return f"{place}: {given} will not do; {wanted[0].lower()}{wanted[1:]}"
