"""Starting Snakemake on a user's config."""

import re
from pathlib import Path

from stochflow.config import read_config, validate_config
from stochflow.planning import workflow_root

SETS_CORES = re.compile(r"-[a-z]*[cj](\d*|all)|--(cores|jobs|profile)(=.*)?")


def run(file: Path, flags: list[str]) -> None:
    validate_config(read_config(file))
    from snakemake.cli import main as snakemake  # slow to import, and bad configs never need it

    defaults = ["--keep-going", "--rerun-incomplete"]
    if not any(SETS_CORES.fullmatch(flag) for flag in flags):
        defaults = ["--cores", "all", *defaults]
    if not {"-n", "--dry-run", "--dryrun", "--verbose"} & set(flags):
        defaults = ["--quiet", "rules", "host", *defaults]
    snakefile = workflow_root() / "workflow" / "Snakefile"
    snakemake(
        ["--snakefile", str(snakefile), "--configfile", str(file.resolve()), *defaults, *flags]
    )
