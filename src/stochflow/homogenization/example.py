"""A simulated micrograph, for `stochflow init`."""

import io

import numpy as np
from PIL import Image

from stochflow.homogenization.methods.inclusions import random_inclusions

SAMPLE_FILE = "simulated_micrograph.png"
CONFIG = f"""\
# Run with: stochflow run homogenization.yaml
# Every key is listed by: stochflow reference
seed: 1
studies:
  alloy:  # its results go to results/alloy/
    kind: homogenization
    images: [{SAMPLE_FILE}]  # simulated; put your segmented PNG, TIFF, npy, npz or raw files here
    phases:  # by the pixels' value, or by colour as in "#ff0000"
      0: {{E: 73, nu: 0.33, name: matrix}}
      255: {{E: 730, nu: 0.15, name: inclusions}}  # for pores, write 255: pore
    units: GPa
    window: 64  # the side of a specimen in pixels; without it, each image is one
    # plane: stress  # or strain
    # boundary: periodic  # or kubc, subc
    # law: auto  # or logit-normal, kummer-beta, beta, wishart
    # draws: 10000
"""


def starter_files() -> dict[str, bytes]:
    picture = io.BytesIO()
    labels = random_inclusions((384, 384), 0.15, 3.5, np.random.default_rng(0))
    Image.fromarray(255 * labels).save(picture, "png")
    return {"homogenization.yaml": CONFIG.encode(), SAMPLE_FILE: picture.getvalue()}
