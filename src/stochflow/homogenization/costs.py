"""What each step takes, roughly."""

from stochflow.homogenization.settings import Beam, HomogenizationStudy
from stochflow.runtime.costs import Cost

BYTES_PER_PIXEL = 700
FLAT = {".png", ".jpg", ".jpeg", ".bmp"}


def reading(study: HomogenizationStudy, mb: float) -> Cost:
    if simulated := study.inclusions:
        mb = simulated.count * simulated.size**simulated.dimensions / 1e6
    return Cost(1 + mb, 30 * mb)


def solving(study: HomogenizationStudy, mb: float) -> Cost:
    pixels = 1e6 * mb  # stored as a byte each
    images = (
        study.inclusions.count if study.inclusions else 1 if study.stack else len(study.pictures)
    )
    dimensions = _dimensions(study)
    at_once = min(pixels / images, study.window**dimensions if study.window else pixels)
    elements = study.refine**dimensions
    pixels, at_once = pixels * elements, at_once * elements
    return Cost(1e-5 * pixels, BYTES_PER_PIXEL * at_once / 1e6, blocks=6 + pixels / 2**17)


def _dimensions(study: HomogenizationStudy) -> int:
    """Without opening a file. A cube past the limit on a specimen can only be meant as a square."""
    if study.inclusions:
        return study.inclusions.dimensions
    is_flat = (study.window or 0) > 342 or {path.suffix.lower() for path in study.pictures} <= FLAT
    return 2 if is_flat and not study.stack else 3


def fitting(study: HomogenizationStudy, mb: float) -> Cost:
    return Cost(20, blocks=5 if study.family == "auto" else 1)


def sampling(study: HomogenizationStudy, mb: float) -> Cost:
    return Cost(5e-6 * study.draws, blocks=1 + study.draws // 50_000)


def slice_sampling(study: HomogenizationStudy, mb: float) -> Cost:
    return Cost(2 + 1e-3 * study.slice_draws, blocks=1 + study.slice_draws // 4096)


def bending(study: HomogenizationStudy, mb: float) -> Cost:
    draws = min(study.draws, (study.cantilever or Beam()).draws)
    return Cost(2e-4 * draws, blocks=1 + draws // 4000)
