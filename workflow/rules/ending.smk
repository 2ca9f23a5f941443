import json
import logging
import textwrap
import time
from contextlib import suppress

from snakemake.settings.enums import Quietness

from stochflow import failures, slurm, warm
from stochflow.runtime.files import remove
from stochflow.runtime.models.trail import TRAILS
from stochflow.runtime.signs import PASSING

STARTED = time.time()
CHATTER = "Select jobs to execute", "Execute ", "Finished jobid"


def begin():
    if is_on_cluster():
        try:
            slurm.refuse_unsafe_names(STUDIES)
        except InputError as error:
            stop(error)
    if IS_WARM:
        warm.start()
    logger.addFilter(is_not_explained)
    if Quietness.RULES in (workflow.output_settings.quiet or ()):
        logger.addFilter(is_no_chatter)


def finish():
    """Remove what has served, and an earlier config's tables, which would pass for current ones."""
    for name in STUDIES:
        cache = CONFIG.results_dir / name / ".cache"
        passing = [*cache.glob("*.tickets"), *cache.glob(f"blocks/*/*/*{PASSING}")]
        for leftover in [cache / TRAILS, *passing]:
            remove(leftover)
        for table in unwanted_tables(name):
            remove(Path(table))
    if CONFIG.papers:
        finish_papers()
    else:
        for name in STUDIES:
            announce(CONFIG.results_dir / name / "report.html")


def announce(page):
    if page.is_file() and (file := page.with_name("summary.json")).is_file():
        summary = json.loads(file.read_text("utf-8"))
        failed = [check["name"] for check in summary["checks"] if not check["passed"]]
        print(f"Report: {page}{' (with failed checks)' * bool(failed)}")
        for line in [summary["answer"], *(f"Failed: {name}" for name in failed)]:
            shown = "".join(sign if sign.isprintable() else " " for sign in line)
            print(textwrap.fill(shown, 100, initial_indent="  ", subsequent_indent="  "))


def is_no_chatter(record):
    return not str(record.msg).startswith(CHATTER)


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
