import os

from snakemake_interface_executor_plugins.settings import DeploymentMethod

from stochflow import cluster, planning, slurm

ENVIRONMENT = str(ROOT / "envs" / "stochflow.yaml")
COMMAND = "{params.launcher} {params.job:q} {params.files:q} 2> {log:q}"
UNPACKED = 5  # how much larger than a user's file its tables are taken to be, until they exist
MOST_DRAWING_RANKS = 4
SHORT = {}


def step(script, *stages, seeded=False):
    """A rule's params. `job` is tracked: a change in it, or in its code, runs the job again.

    A stage is a group of settings, or the name of one.
    """
    path = ROOT / "scripts" / script
    groups = [[stage] if isinstance(stage, str) else stage.model_fields for stage in stages]
    keys = {key for group in groups for key in group} - {"resources"}

    def study(wildcards):
        return wildcards[0] if wildcards else ""

    def launcher(wildcards, threads, resources):
        folder, count = CONFIG.results_dir / study(wildcards), resources.get("tasks", threads)
        cores = threads if is_on_cluster() else max(threads // count, 1)
        return PROGRAMS.command(path, folder, count, cores, resources.get("mpi") or mpi_launcher())

    return {
        "job": lambda wildcards: planning.job_text(CONFIG, study(wildcards), path, keys, seeded),
        "launcher": launcher,
        "files": lambda wildcards, input, output: planning.files_text(
            input, output, CONFIG.results_dir / study(wildcards)
        ),
    }


def is_on_cluster():
    is_planned = workflow.dryrun and workflow.resource_settings.nodes is not None
    return workflow.non_local_exec or workflow.remote_exec or is_planned


IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
IS_WARM = not IN_CONDA and not is_on_cluster()
PROGRAMS = (
    planning.Programs.in_conda(Path(".snakemake"))
    if IN_CONDA
    else planning.Programs.installed(IS_WARM)
)


def mpi_launcher():
    usual = slurm.LAUNCHER if is_on_cluster() and slurm.is_present() else PROGRAMS.mpiexec
    return os.environ.get("STOCHFLOW_LAUNCHER") or usual


def limits():
    if workflow.remote_exec or not (is_on_cluster() and slurm.is_present()):
        return cluster.Limits()
    defaults = workflow.resource_settings.default_resources
    partition = defaults.get("slurm_partition").raw if defaults else None
    return slurm.limits(partition and str(partition).strip("'\""))


def with_draws(study):
    """A propagation takes all of its source's samples, unless it says otherwise."""
    if (source := getattr(study, "inputs", None)) and not study.draws:
        return study.model_copy(update={"draws": with_draws(STUDIES[source]).draws})
    return study


def size_mb(paths):
    """Samples are streamed, so they count through `draws`."""
    files = [
        file
        for path in map(Path, paths)
        if path.name != "samples.parquet"
        for file in (path.iterdir() if path.is_dir() else [path])
    ]
    return sum(file.stat().st_size for file in files if file.exists()) / 1e6


def is_short(cost):
    """Whether a rule's jobs skip the queue. Snakemake decides that per rule, before any has run."""
    if cost not in SHORT:
        SHORT[cost] = all(
            cluster.is_short(
                cost(with_draws(study), UNPACKED * size_mb(study.user_files)), study.resources
            )
            for study in STUDIES.values()
            if cost.__module__ == f"stochflow.{study.kind}.costs"
        )
    return SHORT[cost]


def threads_for(cost):
    """On one machine a job holds a core for each rank. In a queue, each rank is a task."""

    def count(wildcards, input):
        study = settings(wildcards)
        estimate = cost(with_draws(study), size_mb(input))
        cores = 1 if is_on_cluster() else workflow.resource_settings.cores or 1  # none for --dag
        return estimate.cores * cluster.ranks_within(cores, estimate, study.resources)

    return count


def drawing_ranks(wildcards):
    """Figures are shared among the cores that other studies leave free."""
    cores = 1 if is_on_cluster() else workflow.resource_settings.cores or 1
    most = min(settings(wildcards).resources.ranks or cores, MOST_DRAWING_RANKS)
    return max(min(cores // len(STUDIES), most), 1)


def resources_for(cost):
    def request(wildcards, input, threads, attempt):
        study = settings(wildcards)
        estimate = cost(with_draws(study), size_mb(input))
        if workflow.remote_exec:
            ranks = slurm.granted_ranks()  # the partition may have changed since it was submitted
        elif is_on_cluster() and not SHORT.get(cost):
            ranks = None
        else:
            ranks = max(threads // estimate.cores, 1)
        return cluster.request(estimate, study.resources, limits(), attempt, ranks)

    def asked(amount):
        return lambda wildcards, input, threads, attempt: amount(
            request(wildcards, input, threads, attempt)
        )

    return {
        "tasks": asked(lambda job: job.ranks),
        "mpi": asked(lambda job: mpi_launcher() if job.ranks > 1 else None),  # or it is rejected
        "mem_mb": asked(lambda job: job.ranks * job.cores * job.mb_per_core),
        "mem_mb_per_cpu": asked(lambda job: job.mb_per_core),
        "runtime": asked(lambda job: job.minutes),
    }
