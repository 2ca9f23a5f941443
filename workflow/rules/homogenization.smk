from stochflow.homogenization import costs as homogenization_costs
from stochflow.homogenization import settings as material_keys


include: "homogenization_files.smk"


wildcard_constraints:
    homogenization=studies_of("homogenization"),


rule read_microstructure:
    input:
        material_files,
    output:
        **material_tables("microstructure", folder=".staged/"),
    log:
        f"{MATERIAL}/logs/read_microstructure.log",
    localrule: is_short(homogenization_costs.reading)
    conda:
        ENVIRONMENT
    resources:
        **resources_for(homogenization_costs.reading),
    params:
        **step("homogenization/read_microstructure.py", material_keys.Microstructures, seeded=True),
        contents=contents,
    shell:
        COMMAND


rule solve_specimens:
    input:
        **material_tables("microstructure", folder=".staged/"),
    output:
        **material_tables("solved", folder=".staged/"),
    log:
        f"{MATERIAL}/logs/solve_specimens.log",
    conda:
        ENVIRONMENT
    threads: threads_for(homogenization_costs.solving)
    resources:
        **resources_for(homogenization_costs.solving),
    params:
        **step("homogenization/solve_specimens.py", material_keys.Cutting),
    shell:
        COMMAND


rule solve_huet:
    input:
        **material_tables("microstructure", folder=".staged/"),
    output:
        **material_tables("subc", "kubc", folder=".staged/"),
    log:
        f"{MATERIAL}/logs/solve_huet.log",
    conda:
        ENVIRONMENT
    threads: threads_for(homogenization_costs.solving)
    resources:
        **resources_for(homogenization_costs.solving),
    params:
        **step("homogenization/solve_huet.py", "window", "refine", "tolerance", "iterations"),
    shell:
        COMMAND


rule read_measurements:
    input:
        table=material_files,
    output:
        **material_tables("measured", folder=".staged/"),
    log:
        f"{MATERIAL}/logs/read_measurements.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("homogenization/read_measurements.py", material_keys.Measurements),
        contents=contents,
    shell:
        COMMAND


rule bound_specimens:
    input:
        wanted_tables(".staged/solved", ".staged/measured", ".staged/subc", ".staged/kubc"),
    output:
        **material_tables("specimens", "bounds", folder=".staged/"),
    log:
        f"{MATERIAL}/logs/bound_specimens.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("homogenization/bound_specimens.py", material_keys.Bounding, "units"),
    shell:
        COMMAND


rule publish_specimens:
    input:
        **material_tables("specimens", "bounds", folder=".staged/"),
    output:
        **material_tables("specimens", "bounds"),
    log:
        f"{MATERIAL}/logs/publish_specimens.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule compare_bounds:
    input:
        **material_tables("specimens"),
    output:
        **material_tables("moduli"),
    log:
        f"{MATERIAL}/logs/compare_bounds.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("homogenization/compare_bounds.py"),
    shell:
        COMMAND


rule vary_window:
    input:
        **material_tables("microstructure", folder=".staged/"),
        **material_tables("specimens"),
    output:
        **material_tables("scatter"),
    log:
        f"{MATERIAL}/logs/vary_window.log",
    conda:
        ENVIRONMENT
    threads: threads_for(homogenization_costs.solving)
    resources:
        **resources_for(homogenization_costs.solving),
    params:
        **step("homogenization/vary_window.py", "boundary", "refine", "iterations"),
    shell:
        COMMAND


rule fit_law:
    input:
        **material_tables("specimens", "bounds"),
    output:
        **material_tables("law", "comparison", folder=".staged/"),
    log:
        f"{MATERIAL}/logs/fit_law.log",
    localrule: is_short(homogenization_costs.fitting)
    conda:
        ENVIRONMENT
    threads: threads_for(homogenization_costs.fitting)
    resources:
        **resources_for(homogenization_costs.fitting),
    params:
        **step("homogenization/fit_law.py", material_keys.LawChoice, seeded=True),
    shell:
        COMMAND


rule publish_law:
    input:
        **material_tables("law", "comparison", folder=".staged/"),
    output:
        **material_tables("law", "comparison"),
    log:
        f"{MATERIAL}/logs/publish_law.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule sample_stiffness:
    input:
        **material_tables("law"),
    output:
        samples=directory(f"{MATERIAL}/samples.parquet"),
    log:
        f"{MATERIAL}/logs/sample_stiffness.log",
    localrule: is_short(homogenization_costs.sampling)
    conda:
        ENVIRONMENT
    threads: threads_for(homogenization_costs.sampling)
    resources:
        **resources_for(homogenization_costs.sampling),
    params:
        **step("homogenization/sample_stiffness.py", "draws", seeded=True),
    shell:
        COMMAND


rule validate_stiffness:
    input:
        **material_tables("specimens", "bounds", "samples"),
    output:
        **material_tables("moments"),
    log:
        f"{MATERIAL}/logs/validate_stiffness.log",
    localrule: is_short(homogenization_costs.sampling)
    conda:
        ENVIRONMENT
    threads: threads_for(homogenization_costs.sampling)
    resources:
        **resources_for(homogenization_costs.sampling),
    params:
        **step("homogenization/validate_stiffness.py", "level"),
    shell:
        COMMAND


rule cross_check_sampler:
    input:
        **material_tables("law"),
    output:
        **material_tables("slice_samples"),
    log:
        f"{MATERIAL}/logs/cross_check_sampler.log",
    localrule: is_short(homogenization_costs.slice_sampling)
    conda:
        ENVIRONMENT
    threads: threads_for(homogenization_costs.slice_sampling)
    resources:
        **resources_for(homogenization_costs.slice_sampling),
    params:
        **step("homogenization/cross_check_sampler.py", "slice_draws", seeded=True),
    shell:
        COMMAND


rule bend_cantilever:
    input:
        wanted_tables("specimens", "samples"),
    output:
        cantilever=directory(f"{MATERIAL}/cantilever.parquet"),
    log:
        f"{MATERIAL}/logs/bend_cantilever.log",
    localrule: is_short(homogenization_costs.bending)
    conda:
        ENVIRONMENT
    threads: threads_for(homogenization_costs.bending)
    resources:
        **resources_for(homogenization_costs.bending),
    params:
        **step("homogenization/bend_cantilever.py", "cantilever", "plane"),
    shell:
        COMMAND


rule draw_homogenization:
    input:
        wanted_tables(),
        **material_tables("specimens", "bounds"),
    output:
        figures=report(
            directory(f"{MATERIAL}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{homogenization}",
            subcategory="Figures",
        ),
    log:
        f"{MATERIAL}/logs/draw_homogenization.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: drawing_ranks
    params:
        **step("homogenization/draw_homogenization.py", "inclusions", "units", "level", "plane"),
    shell:
        COMMAND


rule report_homogenization:
    input:
        wanted_tables(),
        **material_tables("specimens", "bounds"),
        figures=f"{MATERIAL}/figures",
    output:
        summary=f"{MATERIAL}/summary.json",
        report=report(
            f"{MATERIAL}/report.html",
            caption="../report/study.rst",
            category="{homogenization}",
            subcategory="Report",
        ),
    log:
        f"{MATERIAL}/logs/report_homogenization.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step(
            "homogenization/report_homogenization.py",
            material_keys.HomogenizationStudy,
            seeded=True,
        ),
    shell:
        COMMAND
