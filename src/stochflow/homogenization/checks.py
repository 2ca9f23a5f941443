"""The checks at the top of a homogenization study's report."""

from collections.abc import Iterator

from stochflow.homogenization.findings import Findings
from stochflow.homogenization.methods.choices import MEAN_TOLERANCE, SPREAD_TOLERANCE
from stochflow.runtime.report import Check

CORRELATION_TOLERANCE = 0.15


def checks(findings: Findings) -> list[Check]:
    specimens, law, scatter = findings["specimens"], findings["law"], findings["scatter"]
    found = list(_measurement_checks(specimens or {}))
    if law and specimens:
        found += _fit_checks(law, specimens)
    if law:
        found += _sample_checks(law, is_bounded=bool(findings["bounds"]))
    elif scatter:
        advice = "The image is too small to stand for the material; add more, or larger, ones."
        name = "Expected scatter between specimens of this size"
        found.append(Check(name, 100 * scatter["at_own_side"], 5, advice, "%"))
    if scatter and scatter["drift"] is not None:
        advice = "Their edges bias specimens this small against the material; raise `window`."
        name = "Mean stiffness against larger windows', beyond noise"
        found.append(Check(name, 100 * scatter["drift"], 5, advice, "%"))
    return found


def _measurement_checks(specimens: Findings) -> Iterator[Check]:
    if "misfit" in specimens:
        advice = "Test each specimen under as many independent loads as strain has components."
        yield Check("Entries left undetermined", len(specimens["undetermined"]), 0, advice)
        advice = "The readings are noisy or not linear, or the bounds are too tight."
        yield Check("Misfit of the stresses", 100 * specimens["misfit"], 5, advice, "%")
    if specimens.get("unused"):
        advice = "Choose a `window` that divides the images' sides."
        yield Check("Pixels outside every window", 100 * specimens["unused"], 25, advice, "%")


def _fit_checks(law: Findings, specimens: Findings) -> Iterator[Check]:
    count, noise = specimens["count"], 4 / law["draws"] ** 0.5
    advice = "With fewer, a standard deviation is uncertain by over a quarter; add specimens."
    yield Check("Specimens", count, 9, advice, at_least=True)
    if law["name"] != "wishart":
        advice = "A law cannot put mass on a bound; raise `window`, or widen `bounds`."
        yield Check("Specimens on a bound", 100 * specimens["on_a_bound"] / count, 10, advice, "%")
    advice = "Use `law: auto`." if len(law["comparison"]) == 1 else "No law fits; add specimens."
    name, limit = "Largest error of a standard deviation", 100 * max(SPREAD_TOLERANCE, noise)
    yield Check(name, 100 * law["std_error"], limit, advice, "%")
    name = "Largest error of a mean, in standard deviations"
    yield Check(name, law["mean_error"], MEAN_TOLERANCE + noise, advice)
    if "correlation_error" in law:
        name = "Largest error of a correlation between entries, beyond noise"
        yield Check(name, law["correlation_error"], CORRELATION_TOLERANCE, advice)


def _sample_checks(law: Findings, is_bounded: bool) -> Iterator[Check]:
    if is_bounded:
        advice = "The Wishart law knows no bounds; use another."
        yield Check("Samples outside the bounds", law["outside"], 0, advice)
    if "sampler" in law:
        advice = "Probabilities this small are unreliable; use `law: logit-normal`."
        name = "Sampler's distance from the law, in total variation"
        yield Check(name, 100 * law["sampler"]["distance"], 0.1, advice, "%")
    if "slice_score" in law:
        advice = "The slice sampler's short chains may not have mixed."
        yield Check("Slice sampler against ours, in standard errors", law["slice_score"], 5, advice)
