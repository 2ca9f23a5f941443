MATERIAL = f"{RESULTS}/{{homogenization}}"
material_tables = tables_in(MATERIAL)


def material_files(wildcards):
    return user_files(settings(wildcards).user_files)


def optional_material_tables(study):
    groups = {
        (".staged/microstructure", ".staged/solved", "moduli"): study.has_images,
        (".staged/subc", ".staged/kubc"): study.has_images and study.bounds == "huet",
        (".staged/measured",): study.pairs or study.matrices,
        (".staged/law", ".staged/comparison"): not study.is_single,
        ("law", "comparison", "samples", "moments"): not study.is_single,
        ("scatter",): study.has_images and study.scatter,
        ("slice_samples",): study.family == "kummer-beta" and not study.is_single,
        ("cantilever",): study.bends,
    }
    return {table: wanted for tables, wanted in groups.items() for table in tables}


OPTIONAL_TABLES["homogenization"] = optional_material_tables
