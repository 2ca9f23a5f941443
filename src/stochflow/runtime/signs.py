"""How the workflow and its jobs' processes signal to each other."""

RANKS_VARIABLE = "STOCHFLOW_RANKS"
"""How many ranks the launcher was asked for."""
STUDY_VARIABLE = "STOCHFLOW_STUDY"
"""Marks the processes of a study's jobs with its folder."""
FINISHED = "finished in"
"""In the log of a step that ended well."""
PASSING = ".passing"
"""Ends the names of kept blocks that no job can use once the run has succeeded."""
VARIABLES = {
    # Ranks get a core each, and sums must not depend on how a library splits them among threads.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # glibc would hand freed arrays back to the system, and ranks lose a quarter to page faults.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": "1073741824",
    # Arrow's own allocator reserves 1 GB of addresses, which counts against `ulimit -v`.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
"""In the environment of every step."""
