executor: slurm
jobs: 100
local-cores: 2  # for the short steps, which run beside Snakemake
retries: 3
keep-going: true
rerun-incomplete: true
latency-wait: 60
slurm-status-command: squeue  # sacct never answers where accounting is off
slurm-init-seconds-before-status-checks: 5
slurm-pass-command-as-script: true  # `sbatch --wrap` would expand a $ in a path
