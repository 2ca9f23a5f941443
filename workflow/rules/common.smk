import gc
import re
import sys
from pathlib import Path

from snakemake.utils import update_config

from stochflow.config import read_config, validate_config
from stochflow.errors import ERROR_MARK, InputError
from stochflow.recovery import recover
from stochflow.runtime.files import fingerprint

gc.freeze()  # or collections walk through all that Snakemake has imported, at its exit too
ROOT = Path(str(workflow.current_basedir)).parents[1]
OPTIONAL_TABLES = {}
EXTRA_TARGETS = []


def stop(error):
    print(f"{ERROR_MARK}{error}.", file=sys.stderr)
    sys.exit(1)


def load_config():
    """The user's config or, without one, the examples. A `configfile:` would merge the two."""
    files, overrides = workflow.config_settings.configfiles, workflow.config_settings.config
    if not files and "studies" not in overrides:
        files = [ROOT / "config" / "config.yaml"]
    content = {}
    try:
        if not workflow.modifier.is_main_snakefile():  # a module is handed its config
            return validate_config(config)
        # Snakemake's own reader passes over a repeated key, and makes false of the column NO.
        for each in [*(read_config(Path(file)) for file in files), overrides]:
            update_config(content, each)
        return validate_config(content)
    except InputError as error:
        stop(error)


CONFIG = load_config()
STUDIES = CONFIG.studies
RESULTS = CONFIG.results_dir.as_posix()
if workflow.is_main_process and not workflow.output_settings.dryrun:
    try:
        folders = [CONFIG.results_dir / name for name in STUDIES]
        recover(Path(".snakemake"), folders, may_queue=bool(workflow.resource_settings.nodes))
    except InputError as error:
        stop(error)


def any_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def studies_of(kind):
    """A pattern for the names of one kind's studies."""
    return any_of(name for name in STUDIES if STUDIES[name].kind == kind)


def settings(wildcards):
    return STUDIES[wildcards[0]]


def tables_in(study_folder):
    """A function that names tables in a kind's folder, as a rule's inputs or outputs."""
    return lambda *names, folder="": {
        name: f"{study_folder}/{folder}{name}.parquet" for name in names
    }


def wanted_tables(*names):
    """An input function: those of the tables that the study has, or all of its optional ones."""

    def paths(wildcards):
        study = settings(wildcards)
        optional = OPTIONAL_TABLES[study.kind](study)
        return {
            Path(name).name: f"{RESULTS}/{wildcards[0]}/{name}.parquet"
            for name in names or optional
            if optional.get(name, True)
        }

    return unpack(paths)


def user_files(paths):
    """Inputs whose content decides a rerun, through `contents`, and whose dates do not."""
    return [ancient(str(path)) for path in paths]


def contents(wildcards):
    return [fingerprint(path) for path in settings(wildcards).user_files]


def table_under(key):
    """An input function: the user's table under a key, if there is one."""
    return lambda wildcards: user_files(filter(None, [getattr(settings(wildcards), key)]))


def content_under(key):
    return lambda wildcards: [fingerprint(Path(path)) for path in table_under(key)(wildcards)]


def source_summaries(wildcards):
    return [f"{RESULTS}/{need.study}/summary.json" for need in settings(wildcards).needs]


def samples_under(key):
    """An input: under a key, the samples of the study that it names, if any."""

    def paths(wildcards):
        study = getattr(settings(wildcards), key)
        return {key: f"{RESULTS}/{study}/samples.parquet"} if study else {}

    return unpack(paths)


def model_files(wildcards):
    """The user's files, and under its key the stored model of each surrogate that is run."""
    study = settings(wildcards)
    return {"user_files": user_files(study.user_files)} | {
        need.key: f"{RESULTS}/{need.study}/model.parquet"
        for need in study.needs
        if need.kinds == ("surrogate",)
    }


def unwanted_tables(name):
    tables = OPTIONAL_TABLES[STUDIES[name].kind](STUDIES[name])
    return [f"{RESULTS}/{name}/{table}.parquet" for table, wanted in tables.items() if not wanted]


def every_output():
    """Snakemake does not remake a missing file while those after it exist. A job that failed, and
    so lost its outputs, would pass for done on the next run unless they are all targets."""
    return [
        path
        for name, study in STUDIES.items()
        for step_rule in workflow.modifier.rules
        for pattern in step_rule.output
        if study.kind in pattern.get_wildcard_names()
        if (path := str(pattern.apply_wildcards({study.kind: name}))) not in unwanted_tables(name)
    ]
