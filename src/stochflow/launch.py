"""Starting Snakemake on a user's config."""

import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from stochflow import slurm, warm
from stochflow.config import read_config, validate_config
from stochflow.errors import InputError
from stochflow.planning import SNAKEFILE

SETS_CORES = re.compile(r"-[a-z]*[cj](\d*|all)|--(cores|jobs|profile)(=.*)?")
WANTS_DETAIL = re.compile(r"-n|-e|--(dry-?run|verbose|profile|executor)(=.*)?")
ASKS_FOR_SLURM = re.compile(r"(?:^| )(--profile|--executor|-e)[ =]slurm(?: |$)")
# The usual scheduler starts a solver for every choice of jobs, which takes longer than many jobs.
DEFAULTS = "--scheduler", "greedy", "--keep-going", "--rerun-incomplete"
SLURM_PROFILE = str(SNAKEFILE.parent / "profiles" / "slurm")


def _with_profile(flags: list[str]) -> list[str]:
    """Ours comes first, so that a site's profile of the same name overrides it."""
    from snakemake.cli import get_profile_dir

    if not ASKS_FOR_SLURM.search(" ".join(flags)):
        return flags
    if not get_profile_dir("slurm"):
        flags = [
            SLURM_PROFILE if (before, flag) == ("--profile", "slurm") else flag
            for before, flag in pairwise(["", *flags])
            if flag != "--profile=slurm"
        ]
    return flags if SLURM_PROFILE in flags else ["--profile", SLURM_PROFILE, *flags]


def run(file: Path, flags: list[str]) -> None:
    config = validate_config(read_config(file))
    if "--unlock" in flags and slurm.is_present():  # the user says that their Snakemake is gone
        with suppress(InputError):
            slurm.cancel_jobs(config.studies)
    if not (wants_detail := any(WANTS_DETAIL.fullmatch(flag) for flag in flags)):
        warm.start()  # it loads the libraries while Snakemake loads itself
    from snakemake.cli import main as snakemake  # slow to import, and bad configs never need it

    defaults, flags = [*DEFAULTS], _with_profile(flags)
    if not any(SETS_CORES.fullmatch(flag) for flag in flags):
        defaults = ["--cores", "all", *defaults]
    # Quiet rules would also hide why a scheduler refused a job.
    if not wants_detail:
        defaults = ["--quiet", "rules", "host", *defaults]
    files = ["--snakefile", str(SNAKEFILE), "--configfile", str(file.resolve())]
    snakemake([*files, *defaults, *flags])
