import json
import logging
import re
import sys
import time
from pathlib import Path

from stochflow import planning
from stochflow.config import read_config, validate_config
from stochflow.errors import ERROR_MARK, InputError
from stochflow.runtime.files import fingerprint, remove
from stochflow.runtime.locks import clear_stale_locks
from stochflow.runtime.models.trail import TRAILS

ROOT = Path(str(workflow.current_basedir)).parents[1]
ENVIRONMENT = str(ROOT / "envs" / "stochflow.yaml")
COMMAND = "{params.launcher} {params.job:q} {params.files:q} 2> {log:q}"
STARTED = time.time()
OPTIONAL_TABLES = {}


def load_config():
    """The user's config or, without one, the examples. A `configfile:` would merge the two."""
    files = workflow.config_settings.configfiles
    try:
        for file in files:
            read_config(Path(file))  # Snakemake's own reader passes over a repeated key
        if files or "studies" in config:
            return validate_config(config)
        return validate_config(read_config(ROOT / "config" / "config.yaml") | config)
    except InputError as error:
        print(f"{ERROR_MARK}{error}.", file=sys.stderr)
        sys.exit(1)


CONFIG = load_config()
STUDIES = CONFIG.studies
RESULTS = CONFIG.results_dir.as_posix()
if workflow.is_main_process:
    clear_stale_locks(Path(".snakemake"), [f"{RESULTS}/{name}/" for name in STUDIES])


def studies_of(kind):
    """A pattern for the names of one kind's studies."""
    return "|".join(re.escape(name) for name in STUDIES if STUDIES[name].kind == kind) or "(?!)"


def settings(wildcards):
    return STUDIES[wildcards[0]]


def step(script, *stages, seeded=False, mpi=False, runs=False):
    """A rule's params. `job` and `code` are tracked: a change in either runs the job again.

    A stage is a group of settings, or the name of one. A step that `runs` the user's model uses MPI.
    """
    path = ROOT / "scripts" / script
    groups = [[stage] if isinstance(stage, str) else stage.model_fields for stage in stages]
    keys = {key for group in groups for key in group} - {"resources"}
    return {
        "job": lambda wildcards: planning.job_text(
            CONFIG, wildcards[0] if wildcards else "", path.stem, keys, seeded
        ),
        "code": lambda wildcards: planning.code_fingerprint(path),
        "launcher": lambda wildcards, threads: planning.launcher(
            path, max(threads // cores_per_rank(wildcards, runs), 1) if mpi or runs else None
        ),
        "files": lambda wildcards, input, output: planning.files_text(
            input, output, f"{RESULTS}/{wildcards[0] if wildcards else ''}"
        ),
    }


def cores_per_rank(wildcards, runs):
    return settings(wildcards).cores_per_run if runs else 1


def ranks(useful, runs=False):
    """Threads of an MPI rule: all of Snakemake's cores, if there is work for them."""

    def count(wildcards):
        study = settings(wildcards)
        cores = workflow.resource_settings.cores or 1  # --report and --dag are given none
        each = cores_per_rank(wildcards, runs)
        return min(max(cores // each, 1), useful(study), study.resources.ranks or cores) * each

    return count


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


RESOURCES = {
    "mem_mb": lambda wildcards, threads: threads * (settings(wildcards).resources.mem_mb or 2000),
    "runtime": lambda wildcards: settings(wildcards).resources.runtime or 60,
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
        for step_rule in workflow.rules
        for pattern in step_rule.output
        if study.kind in pattern.get_wildcard_names()
        if (path := str(pattern.apply_wildcards({study.kind: name}))) not in unwanted_tables(name)
    ]


def finish():
    """Remove tables that an earlier config asked for, which would pass for current ones."""
    for name in STUDIES:
        remove(CONFIG.results_dir / name / ".cache" / TRAILS)
        for table in unwanted_tables(name):
            remove(Path(table))
        page = CONFIG.results_dir / name / "report.html"
        if page.is_file() and page.with_name("summary.json").is_file():
            passed = json.loads(page.with_name("summary.json").read_text("utf-8"))["passed"]
            print(f"Report: {page}{'' if passed else ' (with failed checks)'}")


def is_not_explained(record):
    """Snakemake's account of a failed job would bury the sentence that the job left."""
    return record.levelno < logging.ERROR or not planning.recorded_errors(
        CONFIG.results_dir, STARTED
    )


logger.addFilter(is_not_explained)


def withdraw_outdated_reports():
    """A failed run may have replaced some of the tables that a report describes."""
    for name in STUDIES:
        folder = CONFIG.results_dir / name
        if (summary := folder / "summary.json").is_file():
            written = summary.stat().st_mtime
            if any(table.stat().st_mtime > written for table in folder.glob("*.parquet")):
                from stochflow.runtime.report import write_index  # slow to import

                remove(summary)
                remove(folder / "report.html")
                write_index(CONFIG.results_dir / "index.html")


def explain_failure():
    for sentence in planning.last_words(CONFIG.results_dir, STUDIES, STARTED):
        print(sentence, file=sys.stderr)
        logger.disabled = True  # the sentence is the last word
