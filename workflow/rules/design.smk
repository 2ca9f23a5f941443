from stochflow.design import costs as design_costs
from stochflow.design import settings as design_keys


include: "design_files.smk"


wildcard_constraints:
    design=studies_of("design"),


rule rank_designs:
    input:
        unpack(model_files),
        samples_under("prior"),
    output:
        **design_tables(*DESIGN_RESULTS, folder=".staged/"),
    log:
        f"{DESIGN}/logs/rank_designs.log",
    conda:
        ENVIRONMENT
    threads: threads_for(design_costs.ranking)
    resources:
        **resources_for(design_costs.ranking),
    params:
        **step("design/rank_designs.py", design_keys.Choosing, seeded=True),
        contents=contents,
    shell:
        COMMAND


rule publish_designs:
    input:
        **design_tables(*DESIGN_RESULTS, folder=".staged/"),
    output:
        **design_tables(*DESIGN_RESULTS),
    log:
        f"{DESIGN}/logs/publish_designs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule draw_design:
    input:
        **design_tables(*DESIGN_RESULTS),
    output:
        figures=report(
            directory(f"{DESIGN}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{design}",
            subcategory="Figures",
        ),
    log:
        f"{DESIGN}/logs/draw_design.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: drawing_ranks
    params:
        **step("design/draw_design.py", "level"),
    shell:
        COMMAND


rule report_design:
    input:
        **design_tables(*DESIGN_RESULTS),
        sources=source_summaries,
        figures=f"{DESIGN}/figures",
    output:
        summary=f"{DESIGN}/summary.json",
        report=report(
            f"{DESIGN}/report.html",
            caption="../report/study.rst",
            category="{design}",
            subcategory="Report",
        ),
    log:
        f"{DESIGN}/logs/report_design.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("design/report_design.py", design_keys.DesignStudy, seeded=True),
    shell:
        COMMAND
