"""How the workflow and its jobs' processes signal to each other."""

RANKS_VARIABLE = "STOCHFLOW_RANKS"
"""How many ranks the launcher was asked for."""
STUDY_VARIABLE = "STOCHFLOW_STUDY"
"""Marks the processes of a study's jobs with its folder."""
FINISHED = "finished in"
"""In the log of a step that ended well."""
