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
    conda:
        ENVIRONMENT
    resources:
        **RESOURCES,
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
    threads: ALL_RANKS
    resources:
        **RESOURCES,
    params:
        **step("homogenization/solve_specimens.py", material_keys.Cutting, mpi=True),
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
    threads: ALL_RANKS
    resources:
        **RESOURCES,
    params:
        **step("homogenization/solve_huet.py", "window", "tolerance", "iterations", mpi=True),
    shell:
        COMMAND


rule read_measurements:
    input:
        table=material_files,
    output:
        **material_tables("measured", folder=".staged/"),
    log:
        f"{MATERIAL}/logs/read_measurements.log",
    conda:
        ENVIRONMENT
    resources:
        **RESOURCES,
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
    conda:
        ENVIRONMENT
    resources:
        **RESOURCES,
    params:
        **step("homogenization/bound_specimens.py", material_keys.Bounding),
    shell:
        COMMAND


rule publish_specimens:
    input:
        **material_tables("specimens", "bounds", folder=".staged/"),
    output:
        **material_tables("specimens", "bounds"),
    log:
        f"{MATERIAL}/logs/publish_specimens.log",
    conda:
        ENVIRONMENT
    resources:
        **RESOURCES,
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
    conda:
        ENVIRONMENT
    resources:
        **RESOURCES,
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
    threads: ALL_RANKS
    resources:
        **RESOURCES,
    params:
        **step("homogenization/vary_window.py", "boundary", "iterations", mpi=True),
    shell:
        COMMAND


rule fit_law:
    input:
        **material_tables("specimens", "bounds"),
    output:
        **material_tables("law", "comparison", folder=".staged/"),
    log:
        f"{MATERIAL}/logs/fit_law.log",
    conda:
        ENVIRONMENT
    threads: ranks(lambda study: 5 if study.family == "auto" else 1)
    resources:
        **RESOURCES,
    params:
        **step("homogenization/fit_law.py", material_keys.LawChoice, seeded=True, mpi=True),
    shell:
        COMMAND


rule publish_law:
    input:
        **material_tables("law", "comparison", folder=".staged/"),
    output:
        **material_tables("law", "comparison"),
    log:
        f"{MATERIAL}/logs/publish_law.log",
    conda:
        ENVIRONMENT
    resources:
        **RESOURCES,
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
    conda:
        ENVIRONMENT
    threads: RANKS_FOR_MATRICES
    resources:
        **RESOURCES,
    params:
        **step("homogenization/sample_stiffness.py", "draws", seeded=True, mpi=True),
    shell:
        COMMAND


rule validate_stiffness:
    input:
        **material_tables("specimens", "bounds", "samples"),
    output:
        **material_tables("moments"),
    log:
        f"{MATERIAL}/logs/validate_stiffness.log",
    conda:
        ENVIRONMENT
    threads: RANKS_FOR_MATRICES
    resources:
        **RESOURCES,
    params:
        **step("homogenization/validate_stiffness.py", "level", mpi=True),
    shell:
        COMMAND


rule cross_check_sampler:
    input:
        **material_tables("law"),
    output:
        **material_tables("slice_samples"),
    log:
        f"{MATERIAL}/logs/cross_check_sampler.log",
    conda:
        ENVIRONMENT
    threads: ranks(lambda study: 2)
    resources:
        **RESOURCES,
    params:
        **step("homogenization/cross_check_sampler.py", seeded=True, mpi=True),
    shell:
        COMMAND


rule bend_cantilever:
    input:
        wanted_tables("specimens", "samples"),
    output:
        cantilever=directory(f"{MATERIAL}/cantilever.parquet"),
    log:
        f"{MATERIAL}/logs/bend_cantilever.log",
    conda:
        ENVIRONMENT
    threads: ranks(lambda study: 1 + min(study.draws, 45_000) // 4000)
    resources:
        **RESOURCES,
    params:
        **step("homogenization/bend_cantilever.py", "cantilever", "plane", mpi=True),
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
    conda:
        ENVIRONMENT
    resources:
        **RESOURCES,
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
    conda:
        ENVIRONMENT
    resources:
        **RESOURCES,
    params:
        **step(
            "homogenization/report_homogenization.py",
            material_keys.HomogenizationStudy,
            seeded=True,
        ),
    shell:
        COMMAND
