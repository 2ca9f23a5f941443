def part_files(wildcards):
    return user_files(settings(wildcards).user_files)


OPTIONAL_TABLES["dynamics"] = lambda study: {}
