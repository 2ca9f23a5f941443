include: "papers_files.smk"


rule draw_exhibit:
    input:
        studies=studies_shown,
    output:
        pdf=f"{EXHIBITS}/{{exhibit}}.pdf",
        png=f"{EXHIBITS}/{{exhibit}}.png",
        ours=f"{EXHIBITS}/.values/{{exhibit}}.json",
    log:
        f"{EXHIBITS}/logs/{{exhibit}}.log",
    wildcard_constraints:
        exhibit=any_of(FIGURES),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("papers/make_exhibit.py"),
        recipe=recipe_text,
    shell:
        COMMAND


rule tabulate_exhibit:
    input:
        studies=studies_shown,
    output:
        table=f"{EXHIBITS}/{{exhibit}}.parquet",
        ours=f"{EXHIBITS}/.values/{{exhibit}}.json",
    log:
        f"{EXHIBITS}/logs/{{exhibit}}.log",
    wildcard_constraints:
        exhibit=any_of(TABLES),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("papers/make_exhibit.py"),
        recipe=recipe_text,
    shell:
        COMMAND


rule compare_exhibits:
    input:
        ours=expand(f"{EXHIBITS}/.values/{{name}}.json", name=RECIPES),
        figures=expand(f"{EXHIBITS}/{{name}}.{{form}}", name=FIGURES, form=["pdf", "png"]),
        tables=expand(f"{EXHIBITS}/{{name}}.parquet", name=TABLES),
    output:
        page=f"{RESULTS}/comparison.html",
        table=f"{RESULTS}/comparison.parquet",
        summary=f"{EXHIBITS}/.verdicts.json",
    log:
        f"{EXHIBITS}/logs/compare_exhibits.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("papers/compare_exhibits.py"),
        catalogues=catalogues,
    shell:
        COMMAND


EXTRA_TARGETS += [*rules.compare_exhibits.input, *rules.compare_exhibits.output]
