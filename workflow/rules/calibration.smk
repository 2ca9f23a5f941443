from stochflow.calibration import costs as calibration_costs
from stochflow.calibration import settings as calibration_keys

CALIBRATION = f"{RESULTS}/{{calibration}}"
POSTERIOR_TABLES = "samples", "parameters", "predictions"
posterior_tables = tables_in(CALIBRATION)
OPTIONAL_TABLES["calibration"] = lambda study: {"validation": study.folds or study.test}


wildcard_constraints:
    calibration=studies_of("calibration"),


rule sample_posterior:
    input:
        unpack(model_files),
    output:
        **posterior_tables("samples", "curves", folder=".staged/"),
    log:
        f"{CALIBRATION}/logs/sample_posterior.log",
    conda:
        ENVIRONMENT
    threads: threads_for(calibration_costs.sampling)
    resources:
        **resources_for(calibration_costs.sampling),
    params:
        **step(
            "calibration/sample_posterior.py",
            calibration_keys.Fitting,
            "draws",
            "truth",
            seeded=True,
        ),
        contents=contents,
    shell:
        COMMAND


rule publish_posterior:
    input:
        **posterior_tables("samples", folder=".staged/"),
    output:
        **posterior_tables("samples"),
    log:
        f"{CALIBRATION}/logs/publish_posterior.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("publish.py"),
    shell:
        COMMAND


rule summarize_posterior:
    input:
        **posterior_tables("samples", "curves", folder=".staged/"),
    output:
        **posterior_tables("parameters", "predictions"),
    log:
        f"{CALIBRATION}/logs/summarize_posterior.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("calibration/summarize_posterior.py", "level"),
    shell:
        COMMAND


rule validate_calibration:
    input:
        unpack(model_files),
        **posterior_tables("samples"),
        test=table_under("test"),
    output:
        **posterior_tables("validation"),
    log:
        f"{CALIBRATION}/logs/validate_calibration.log",
    conda:
        ENVIRONMENT
    threads: threads_for(calibration_costs.validating)
    resources:
        **resources_for(calibration_costs.validating),
    params:
        **step(
            "calibration/validate_calibration.py",
            calibration_keys.Fitting,
            calibration_keys.Validation,
            seeded=True,
        ),
        contents=contents,
        test=content_under("test"),
    shell:
        COMMAND


rule draw_calibration:
    input:
        **posterior_tables(*POSTERIOR_TABLES),
    output:
        figures=report(
            directory(f"{CALIBRATION}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{calibration}",
            subcategory="Figures",
        ),
    log:
        f"{CALIBRATION}/logs/draw_calibration.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: drawing_ranks
    params:
        **step("calibration/draw_calibration.py", "truth", "level"),
    shell:
        COMMAND


rule report_calibration:
    input:
        wanted_tables(*POSTERIOR_TABLES, "validation"),
        sources=source_summaries,
        figures=f"{CALIBRATION}/figures",
    output:
        summary=f"{CALIBRATION}/summary.json",
        report=report(
            f"{CALIBRATION}/report.html",
            caption="../report/study.rst",
            category="{calibration}",
            subcategory="Report",
        ),
    log:
        f"{CALIBRATION}/logs/report_calibration.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **step("calibration/report_calibration.py", calibration_keys.CalibrationStudy, seeded=True),
    shell:
        COMMAND
