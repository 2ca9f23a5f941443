import json

from stochflow.papers import catalogue

EXHIBITS = f"{RESULTS}/exhibits"
RECIPES = {
    name: recipe
    for name, recipe in catalogue.recipes().items()
    if set(recipe["studies"]) <= set(STUDIES)
}
TABLES = [name for name in RECIPES if catalogue.is_table(name)]
FIGURES = [name for name in RECIPES if name not in TABLES]


def studies_shown(wildcards):
    """A summary is the last of a study's files."""
    return [f"{RESULTS}/{study}/summary.json" for study in RECIPES[wildcards.exhibit]["studies"]]


def recipe_text(wildcards):
    recipe = RECIPES[wildcards.exhibit]
    return json.dumps([recipe, planning.code_fingerprint(catalogue.source_of(recipe))])


def catalogues(wildcards):
    return [fingerprint(catalogue.catalogue_file(work)) for work in catalogue.works()]


def finish_papers():
    """Remove what would pass for current: other configs' exhibits, and an outdated comparison."""
    unwanted = catalogue.recipes().keys() - RECIPES.keys()
    for path in [*Path(EXHIBITS).glob("[!.]*.*"), *Path(EXHIBITS).glob(".values/*")]:
        if path.stem in unwanted:
            remove(path)
    counts, page = Path(EXHIBITS, ".verdicts.json"), Path(RESULTS, "comparison.html")
    written = [path.stat().st_mtime for path in Path(EXHIBITS).glob(".values/*")]
    if counts.is_file() and page.is_file() and page.stat().st_mtime >= max(written, default=0):
        verdicts = json.loads(counts.read_text("utf-8"))
        print(f"Comparison: {page} ({'; '.join(f'{word}: {n}' for word, n in verdicts.items())})")
    else:
        for path in counts, page, page.with_suffix(".parquet"):
            remove(path)
        print(f"Figures and tables: {EXHIBITS}")
