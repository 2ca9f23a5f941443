import json
import logging
import time
from contextlib import suppress

from stochflow import failures, slurm
from stochflow.runtime.files import remove
from stochflow.runtime.models.trail import TRAILS
from stochflow.runtime.signs import PASSING

STARTED = time.time()


def begin():
    if is_on_cluster():
        try:
            slurm.refuse_unsafe_names(STUDIES)
        except InputError as error:
            stop(error)
    logger.addFilter(is_not_explained)


def finish():
    """Remove what has served, and an earlier config's tables, which would pass for current ones."""
    for name in STUDIES:
        cache = CONFIG.results_dir / name / ".cache"
        for leftover in [cache / TRAILS, *cache.glob(f"blocks/*/*/*{PASSING}")]:
            remove(leftover)
        for table in unwanted_tables(name):
            remove(Path(table))
        page = CONFIG.results_dir / name / "report.html"
        if page.is_file() and page.with_name("summary.json").is_file():
            passed = json.loads(page.with_name("summary.json").read_text("utf-8"))["passed"]
            print(f"Report: {page}{'' if passed else ' (with failed checks)'}")
    if CONFIG.papers:
        announce_comparison()


def is_not_explained(record):
    """Snakemake's account of a failed job would bury the sentence that the job left."""
    return record.levelno < logging.ERROR or not failures.recorded_errors(
        CONFIG.results_dir, STARTED
    )


def explain_failure():
    from stochflow.runtime.report import write_index  # slow to import

    if not (index := CONFIG.results_dir / "index.html").exists():
        with suppress(OSError):
            write_index(index)  # the other studies' reports are whole
    for sentence in failures.last_words(CONFIG.results_dir, STUDIES, STARTED):
        print(sentence, file=sys.stderr)
        logger.disabled = True  # the sentence is the last word
