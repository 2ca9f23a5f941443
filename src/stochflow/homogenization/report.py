"""The words of a homogenization study's report."""

from collections.abc import Mapping
from typing import Any

from stochflow.homogenization.checks import checks
from stochflow.homogenization.findings import REPRESENTATIVE, Findings
from stochflow.homogenization.methods.choices import LAW_TITLES
from stochflow.homogenization.stored import modulus_name
from stochflow.runtime.report import Report, Section

Settings = Mapping[str, Any]
BOUNDARIES = {
    "periodic": "periodic conditions",
    "kubc": "uniform strain at the edge",
    "subc": "uniform traction at the edge",
}
BOUNDS = {
    "reuss-voigt": "The bounds enclose the Reuss and Voigt matrices of every specimen.",
    "huet": (
        "The bounds enclose every specimen's stiffness under uniform traction and under uniform "
        "strain. Huet's bounds on the material's effective stiffness are the means of these."
    ),
    "given": "The bounds are those of the config.",
}
MODULI = {
    "modulus": "Modulus",
    "reuss": "Reuss",
    "hs_lower": "Hashin-Shtrikman lower",
    "huet_lower": "Huet lower",
    "value": "Specimens",
    "huet_upper": "Huet upper",
    "hs_upper": "Hashin-Shtrikman upper",
    "voigt": "Voigt",
}


def homogenization_report(findings: Findings, settings: Settings) -> Report:
    parts = {
        "specimens": _specimens,
        "bounds": _bounds,
        "scatter": _scatter,
        "law": _law,
        "cantilever": _cantilever,
    }
    sections = [write(findings, settings) for key, write in parts.items() if findings[key]]
    if findings["law"] and findings["law"]["comparison"]:
        sections.insert(len(sections) - bool(findings["cantilever"]), _choice(findings["law"]))
    simulated = settings["inclusions"] is not None
    return Report(_answer(findings, settings), simulated, checks(findings), sections, findings)


def _answer(findings: Findings, settings: Settings) -> str:
    specimens, law = findings["specimens"], findings["law"]
    units = f" {settings['units']}" if settings["units"] else ""
    if not law:
        count, mean = specimens["count"], specimens["mean"]
        diagonal = ", ".join(f"c{k}{k} = {row[k - 1]:.6g}" for k, row in enumerate(mean, 1))
        subject = "One specimen" if count == 1 else f"{count:,} specimens, all the same,"
        text = f"{subject} with {diagonal}{units}. A law takes several specimens that differ"
        text += "; `window` cuts an image into some." if "fractions" in specimens else "."
    else:
        first = law["moments"][0]
        origin = f"fitted to {specimens['count']:,} specimens" if specimens else "as given"
        text = (
            f"A {LAW_TITLES[law['name']]} law of {law['size']} × {law['size']} matrices, "
            f"{origin}. In its {law['draws']:,} samples c11 has the mean "
            f"{first['sample_mean']:.5g}{units} and the standard deviation "
            f"{first['sample_std']:.3g}."
        )
        if specimens:
            text += (
                f" The mean of all such specimens is {first['lower']:#.5g} to "
                f"{first['upper']:#.5g} ({100 * settings['level']:g}% interval)."
            )
    if specimens and specimens["singular"] and "fractions" in specimens:
        text += f" Pores cut through {specimens['singular']:,} of {specimens['count']:,}."
    if specimens and specimens.get("undetermined"):
        text += (
            f" The loads leave {', '.join(specimens['undetermined'])} undetermined; a rule chose "
            "them."
        )
    return text


def _matrix_rows(matrix: list[list[float]], label: str = "") -> list[dict[str, Any]]:
    largest = max(abs(value) for row in matrix for value in row)
    return [
        {"": f"{label} c{i}·"}
        | {f"·{j}": value if abs(value) > 1e-9 * largest else 0 for j, value in enumerate(row, 1)}
        for i, row in enumerate(matrix, 1)
    ]


def _specimens(findings: Findings, settings: Settings) -> Section:
    found = findings["specimens"]
    text = f"The table is the mean of {found['count']:,} specimens. " if found["count"] > 1 else ""
    if "young" in found:
        order = "xx, yy, xy" if found["size"] == 3 else "xx, yy, zz, yz, xz, xy"
        young = ", ".join(
            f"{value:.4g} along {axis}" for axis, value in zip("xyz", found["young"], strict=False)
        )
        text += (
            f"The order is {order}, with engineering shear strain. "
            f"{modulus_name(settings, found['size'])} is {young}. "
        )
    if "fractions" in found:
        plane = f", in plane {settings['plane']}" if found["size"] == 3 else ""
        refine = settings["refine"]
        elements = f"cut into {refine} along each side" if refine > 1 else "one finite element"
        text += (
            f"Each pixel is {elements}, under {BOUNDARIES[settings['boundary']]}{plane}. "
            f"The slowest solve took {found['iterations']:,} iterations. "
        )
    if found["singular"] and "fractions" in found:
        text += (
            f"Pores cut through {found['singular']:,} of the specimens, which have no stiffness "
            "in some direction. "
        )
    if "misfit" in found:
        text += (
            f"The readings hold {found['load_cases']} of the {found['size']} independent load "
            "cases needed"
        )
        text += (
            f", so {', '.join(found['undetermined'])} are undetermined. Of the stiffnesses that "
            "fit, the one nearest to a combination of the two bounds was taken: their scatter is "
            "that rule's."
            if found["undetermined"]
            else ", so every entry is determined."
        )
    if "misfit" in found and found["on_a_bound"]:
        text += (
            f" For {found['on_a_bound']:,}, the fit stops on a bound, within the readings' noise."
        )
    figures = [
        ("microstructure", "The phases as they were read, with their shares of the specimens."),
        (
            "directions",
            f"{modulus_name(settings, found['size'])} by direction, for up to 20 specimens.",
        ),
    ]
    return Section("Specimens", text, _matrix_rows(found["mean"]), figures)


def _bounds(findings: Findings, settings: Settings) -> Section:
    source = settings["bounds"] if isinstance(settings["bounds"], str) else "given"
    text = BOUNDS[source]
    if findings["law"] and (touching := (findings["specimens"] or {}).get("on_a_bound")):
        text += (
            f" Specimens on a bound, here {touching:,}, are moved just inside for the fit: "
            "typically windows of one phase, or ones that pores cut through."
        )
    rows = [
        row for side, matrix in findings["bounds"].items() for row in _matrix_rows(matrix, side)
    ]
    if findings["moduli"]:
        text += (
            " The table has the mean moduli, averaged over directions; the matrices are in "
            "bounds.parquet."
        )
        rows = [
            {MODULI[key]: row[key] for key in MODULI if key in row} for row in findings["moduli"]
        ]
        if "hs_lower" in findings["moduli"][0]:
            text += (
                " The Hashin-Shtrikman bounds hold for isotropic mixtures, so one specimen may "
                "pass them."
            )
    caption = "Each specimen's moduli, and the bounds at its volume fractions."
    return Section("Bounds", text, rows, [("moduli", caption)])


def _scatter(findings: Findings, settings: Settings) -> Section:
    found = findings["scatter"]
    text = "Scatter is the standard deviation of the stiffness' trace over its mean. "
    if settings["inclusions"]:
        text += (
            "A simulated image has a set volume fraction, so whole images are left out, and the "
            "windows' scatter is raised to that in an endless material. "
        )
    if side := found["representative_side"]:
        text += (
            f"It falls to {REPRESENTATIVE:.0%} at a side of about {float(f'{side:.2g}'):,.0f} "
            "pixels"
        )
        beyond = side > found["windows"][-1]["side"]
        text += ", if the fitted power law holds beyond these windows." if beyond else "."
    else:
        text += "It does not clearly fall with these windows, so they show no representative size."
    rows = [
        {"Side (pixels)": row["side"], "Windows": row["count"], "Scatter (%)": 100 * row["scatter"]}
        for row in found["windows"]
    ]
    caption = "Windows of several sizes. A mean that drifts with the size is an effect of the edge."
    return Section("How large a specimen must be", text, rows, [("scatter", caption)])


def _law(findings: Findings, settings: Settings) -> Section:
    law = findings["law"]
    shapes = [
        f"{key} = {value:.5g}" for key, value in law.get("parameters", {}).items() if key != "tilt"
    ]
    text = f"The law is {LAW_TITLES[law['name']]}" + (
        f", with {' and '.join(shapes)}. " if shapes else ". "
    )
    if sampler := law.get("sampler"):
        text += (
            f"Its draws are independent, by rejection with {sampler['acceptance']:.1%} kept, and "
            f"differ from the law by about {sampler['distance']:.2%} in total variation. "
        )
    else:
        text += "Its draws are exact. "
    if "unit_mean_error" in law:
        text += (
            "Scaled between the bounds, their mean misses the specimens' by "
            f"{law['unit_mean_error']:.2g}% in squared norms, their own noise included."
        )
    level = f"{100 * settings['level']:g}%"
    titles = {
        "entry": "Entry",
        "mean": "Specimens' mean",
        "lower": f"{level} from",
        "upper": "to",
        "sample_mean": "Samples' mean",
        "std": "Specimens' std",
        "sample_std": "Samples' std",
    }
    rows = [
        {title: row[key] for key, title in titles.items() if row[key] is not None}
        for row in law["moments"]
    ]
    return Section("The law", text, rows, [("entries", "Distributions of single entries.")])


def _choice(law: Findings) -> Section:
    text = "How well the law has the specimens' spread."
    if len(law["comparison"]) > 1:
        text = (
            "Among the laws that have the specimens' mean and spread, the one under which held-out "
            "specimens are likeliest is chosen. It comes first."
        )
    rows = [
        {
            "Law": LAW_TITLES[row["law"]] + ("" if row["converged"] else " (did not converge)"),
            "Held-out log-likelihood per specimen": row["score"],
            "Largest error of a standard deviation (%)": row["spread_error"]
            and 100 * row["spread_error"],
        }
        for row in law["comparison"]
    ]
    return Section("Choice of law", text, rows, [("spread", "The band is the tolerance.")])


def _cantilever(findings: Findings, settings: Settings) -> Section:
    beam, tip = findings["cantilever"], findings["cantilever"]["tip"]
    text = (
        f"A clamped beam of length {beam['length']:g}, height {beam['height']:g} and width 1 "
        f"carries a downward end load of {beam['load']:g}, in units consistent with the moduli. "
        "Deflections are in the unit of the length, and negative downward. "
    )
    if findings["law"]:
        text += (
            f"Each of {beam['draws']:,} samples is the material of one whole beam. The tip moves "
            f"by {tip['median']:.4g} at the median, and by {tip['lower']:.4g} to "
            f"{tip['upper']:.4g} in {100 * settings['level']:g}% of them."
        )
    else:
        text += f"Its tip moves by {tip['median']:.5g}."
    figures = [
        ("energy", "The stiffness' trace and the beam's strain energy per volume."),
        ("deflection", "Deflection of the centre line."),
    ]
    return Section("Cantilever", text, figures=figures)
