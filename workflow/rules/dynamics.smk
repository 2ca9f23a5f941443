from stochflow.dynamics import costs as dynamics_costs
from stochflow.dynamics import settings as assembly_keys

ASSEMBLY = f"{RESULTS}/{{dynamics}}"
ASSEMBLY_RESULTS = "response", "modes", "contributions", "dispersions", "samples"
assembly_tables = tables_in(ASSEMBLY)


include: "dynamics_files.smk"


wildcard_constraints:
    dynamics=studies_of("dynamics"),


rule prepare_parts:
    input:
        files=part_files,
    output:
        model=directory(f"{ASSEMBLY}/.staged/model"),
    log:
        f"{ASSEMBLY}/logs/prepare_parts.log",
    localrule: is_short(dynamics_costs.reducing)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(dynamics_costs.reducing),
    params:
        **step("dynamics/prepare_parts.py", assembly_keys.Structure),
        contents=contents,
    shell:
        COMMAND


rule publish_parts:
    input:
        model=f"{ASSEMBLY}/.staged/model",
    output:
        model=directory(f"{ASSEMBLY}/model"),
    log:
        f"{ASSEMBLY}/logs/publish_parts.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule sample_response:
    input:
        model=f"{ASSEMBLY}/model",
    output:
        **assembly_tables(*ASSEMBLY_RESULTS),
    log:
        f"{ASSEMBLY}/logs/sample_response.log",
    conda:
        ENVIRONMENT
    threads: threads_for(dynamics_costs.sampling)
    resources:
        **resources_for(dynamics_costs.sampling),
    params:
        **step("dynamics/sample_response.py", "draws", "level", "probes", "units", seeded=True),
    shell:
        COMMAND


rule draw_dynamics:
    input:
        **assembly_tables(*ASSEMBLY_RESULTS),
        model=f"{ASSEMBLY}/model",
    output:
        figures=report(
            directory(f"{ASSEMBLY}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{dynamics}",
            subcategory="Figures",
        ),
    log:
        f"{ASSEMBLY}/logs/draw_dynamics.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: drawing_ranks
    params:
        **step("dynamics/draw_dynamics.py", "level", "units"),
    shell:
        COMMAND


rule report_dynamics:
    input:
        **assembly_tables(*ASSEMBLY_RESULTS),
        model=f"{ASSEMBLY}/model",
        figures=f"{ASSEMBLY}/figures",
    output:
        summary=f"{ASSEMBLY}/summary.json",
        report=report(
            f"{ASSEMBLY}/report.html",
            caption="../report/study.rst",
            category="{dynamics}",
            subcategory="Report",
        ),
    log:
        f"{ASSEMBLY}/logs/report_dynamics.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("dynamics/report_dynamics.py", assembly_keys.DynamicsStudy, seeded=True),
    shell:
        COMMAND
