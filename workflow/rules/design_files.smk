DESIGN = f"{RESULTS}/{{design}}"
DESIGN_RESULTS = "designs", "gains", "components", "candidates"
design_tables = tables_in(DESIGN)


OPTIONAL_TABLES["design"] = lambda study: {}
