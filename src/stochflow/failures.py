"""One sentence for each study that failed, from its jobs' logs."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from stochflow.errors import ERROR_MARK, QUOTE_MARK
from stochflow.runtime.models.trail import unended_runs
from stochflow.runtime.signs import FINISHED

FULL_BYTES, QUOTED_LINES = 100_000, 4
RECORDED_ERROR = re.compile(rf"(?<!\w){ERROR_MARK}study '.*(\n{re.escape(QUOTE_MARK)}.*)*")
# What faulthandler writes when compiled code in a user's model cannot be stopped, or crashes.
# Several ranks' words may be interleaved.
SIGNALS = "Segmentation fault|Aborted|Bus error|Floating.point exception|Illegal instruction"
FATAL_ERROR = re.compile(rf"(Timeout \([\d:.]+\)!)|Fatal Python error: .*?({SIGNALS})", re.DOTALL)


def recorded_errors(results: Path, since: float) -> dict[str, str]:
    """By study, the first error that its failed jobs left in their logs."""
    sentences: dict[str, str] = {}
    for written, log in sorted((log.stat().st_mtime, log) for log in results.glob("*/logs/*.log")):
        text, study = log.read_text("utf-8", "replace") if written >= since else "", log.parts[-3]
        if error := RECORDED_ERROR.search(text):
            sentences.setdefault(study, error[0])
        elif fatal := FATAL_ERROR.search(text):
            cause = "hung past its `timeout`" if fatal[1] else f"crashed ({fatal[2]})"
            sentences.setdefault(
                study, f"{ERROR_MARK}study '{study}': the model {cause}; {log} shows where."
            )
    return sentences


def _silent_end(folder: Path, since: float) -> str | None:
    for log in sorted(folder.glob("logs/*.log")):
        if log.stat().st_mtime < since or FINISHED in (text := log.read_text("utf-8", "replace")):
            continue
        start = f"{ERROR_MARK}study '{folder.name}': {log.stem}"
        if shutil.disk_usage(folder).free < FULL_BYTES:
            return f"{start} found the disk full; make room, and run again."
        quoted = "".join(f"\n{QUOTE_MARK}{line}" for line in text.splitlines()[-QUOTED_LINES:])
        return (
            f"{start} did not finish. If it was killed, as for its memory or time, run again to "
            f"continue, with more `resources` if need be.{quoted}"
        )
    return None


def last_words(results: Path, studies: Iterable[str], since: float) -> list[str]:
    """Once all jobs are over: their errors, and the runs during which a process ended."""
    sentences = recorded_errors(results, since)
    for study in studies:
        if runs := unended_runs(results / study / ".cache", since):
            ended = (
                f"{ERROR_MARK}study '{study}': the process ended within the model; see its logs."
            )
            if not (sentence := sentences.get(study, ended)).endswith(("shows where.", "logs.")):
                continue
            sentences[study] = "".join(
                [sentence, *(f"\n{QUOTE_MARK}Under way: {run}" for run in runs[:8])]
            )
        elif study not in sentences and (unexplained := _silent_end(results / study, since)):
            sentences[study] = unexplained
    return list(sentences.values())
