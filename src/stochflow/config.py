"""The config file: reading it, validating it, and saying in one sentence what is wrong with it."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, get_args
from unicodedata import normalize

from pydantic import AfterValidator, Discriminator, Field, Tag, ValidationError
from pydantic_core import ErrorDetails

from stochflow.calibration.settings import CalibrationStudy
from stochflow.deconvolution.settings import DeconvolutionStudy
from stochflow.design.settings import DesignStudy
from stochflow.dynamics.settings import DynamicsStudy
from stochflow.errors import InputError, closest, suggestion
from stochflow.field.settings import FieldStudy
from stochflow.homogenization.settings import HomogenizationStudy
from stochflow.propagation.settings import PropagationStudy
from stochflow.runtime.mistakes import mistake, shown
from stochflow.runtime.settings import Integer, Settings, expanded, refuse_placeholders
from stochflow.runtime.yaml_text import read_yaml
from stochflow.surrogate.settings import SurrogateStudy

LONGEST_SETTINGS = 120_000  # Linux passes no argument of over 128 kB to a job
LONGEST_FOLDER_NAME = 255  # in bytes
PAPERS_OUTPUTS = "exhibits", "comparison.html", "comparison.parquet"
OUTPUTS = re.compile(r"\..*|.*\.parquet|figures|logs|model|summary\.json|report\.html")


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


def _as_on_disk(name: str) -> str:
    """Equal for names that are one folder on the disks of macOS or Windows."""
    return normalize("NFD", name).casefold().rstrip(". ")


def _folder_name(name: str) -> str:
    refuse_placeholders(name)
    fits = re.fullmatch(r"[^./\\][^/\\]{0,99}", name) and name.isprintable()
    if not fits or name != name.strip() or _as_on_disk(name) == "index.html":
        raise ValueError(
            "the name cannot be a folder's; use at most 100 characters, without / \\ or a "
            "leading dot"
        )
    if len(name.encode()) > LONGEST_FOLDER_NAME:
        raise ValueError("the name is too long for a folder's; shorten it")
    return name


def _results_folder(path: Path) -> Path:
    refuse_placeholders(str(path))
    folder = expanded(path)
    if files := [each for each in [folder, *folder.parents] if os.path.isfile(each)]:  # noqa: PTH113
        raise ValueError(f"{files[0]} is a file; name a folder")
    return folder


class Config(Settings):
    seed: Integer = Field(1, description="Seed of every random number.")
    results_dir: Annotated[Path, AfterValidator(_results_folder)] = Field(
        Path("results"), validate_default=True, description="Where the studies' folders go."
    )
    papers: bool = Field(
        False,
        description="Also make the published works' figures and tables from the studies, and "
        "compare them. `config/paper.yaml` has the studies that they need.",
    )
    studies: dict[
        Annotated[str, AfterValidator(_folder_name)], Annotated[Studies, Discriminator(_kind)]
    ] = Field(min_length=1, description="Each study's settings, under its name.")


def read_config(path: Path) -> dict[str, Any]:
    if not isinstance(content := read_yaml(path), dict):
        raise InputError(f"{path} lists no `studies`; see the example that `stochflow init` writes")
    return content


def validate_config(content: Mapping[str, Any]) -> Config:
    config, faults = sift_config(content)
    if faults:
        raise InputError(next(iter(faults.values())))
    return config


def sift_config(content: Mapping[str, Any]) -> tuple[Config, dict[str, str]]:
    """The studies whose own keys are sound, and by study the first thing to mend."""
    faults: dict[str, str] = {}
    try:
        config = Config.model_validate(content)
    except ValidationError as error:
        for each in error.errors():
            if each["loc"][:1] != ("studies",) or len(each["loc"]) == 1:
                raise InputError(mistake("config", each["loc"], each)) from None
            faults.setdefault(str(each["loc"][1]), _study_mistake(each))
        sound = {name: keys for name, keys in content["studies"].items() if str(name) not in faults}
        if not sound:
            return Config.model_construct(studies={}), faults
        config = Config.model_validate({**content, "studies": sound})
    names = [*config.studies, *faults]
    for name in config.studies:
        for conflict in _conflicts(config, name, names):
            faults.setdefault(name, f"study '{name}'{conflict}")
    return config, faults


def _conflicts(config: Config, name: str, names: list[str]) -> Iterator[str]:
    """Between a study and its surroundings."""
    study, folder = config.studies[name], (config.results_dir / name).resolve()
    if (first := next(each for each in names if _as_on_disk(each) == _as_on_disk(name))) != name:
        yield f" would share the folder of '{first}' on a disk that ignores letter case; rename it"
    if config.papers and _as_on_disk(name) in PAPERS_OUTPUTS:
        yield ": `papers` writes its own results under that name; rename the study"
    for path in study.all_user_files:
        is_within = path.resolve().is_relative_to(folder)
        if is_within and OUTPUTS.fullmatch(path.resolve().relative_to(folder).parts[0]):
            yield f" may overwrite its input {path}; move the file"
    if len(json.dumps(study.model_dump(mode="json"))) > LONGEST_SETTINGS:
        yield (
            f": its settings pass {LONGEST_SETTINGS:,} characters; move long lists to files, or "
            "split it"
        )
    for key, other, kinds in study.needs:
        if other not in names:
            remedy = suggestion(
                other,
                [each for each in names if each != name],
                "copy its settings into this config",
            )
            yield f": `{key}` names '{other}', which is no study here; {remedy}"
        elif other in config.studies and (kind := config.studies[other].kind) not in kinds:
            yield f": `{key}` names '{other}', a {kind} study; name a {' or '.join(kinds)} one"
    if cycle := _cycle(config, name):
        yield f": the studies form a cycle, {' → '.join(cycle)}; break it"


def _cycle(config: Config, name: str) -> list[str] | None:
    """The way from a study, through those that it needs, back to itself."""
    ways, left = [[name]], set(config.studies)
    for way in ways:
        for other in (need.study for need in config.studies[way[-1]].needs):
            if other == name:
                return [*way, name]
            if other in left:
                left.remove(other)
                ways.append([*way, other])
    return None


def _study_mistake(error: ErrorDetails) -> str:
    subject, keys = f"study '{error['loc'][1]}'", error["input"]
    if error["type"] == "union_tag_invalid":
        remedy = suggestion(keys["kind"], KINDS)
        return f"{subject}, key `kind`: {shown(keys['kind'])} will not do; {remedy}"
    if error["type"] != "union_tag_not_found":
        return mistake(subject, error["loc"][3:], error)
    if not isinstance(keys, Mapping):
        return f"{subject}: {shown(keys)} will not do; indent the study's keys below its name"
    if "kind" in keys:
        return f"{subject}, key `kind`: an empty value will not do; choose from {', '.join(KINDS)}"
    if typed := closest("kind", map(str, keys)):
        return f"{subject}: there is no key `{typed}`; write `kind` if that is meant"
    return f"{subject}: the key `kind` is missing; add it, as one of {', '.join(KINDS)}"
