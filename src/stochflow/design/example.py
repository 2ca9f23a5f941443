"""The files of `stochflow init design`."""

from stochflow.runtime.files import EXAMPLES

CONFIG = """\
# Run with: stochflow run design.yaml
# Every key is listed by: stochflow reference
seed: 1
studies:
  drift:  # its results go to results/drift/
    <<: &building
      kind: design
      model: shear_building.py:sway  # what each candidate would read
      candidates: shear_building_floors.csv  # a row per possible sensor
      parameters:  # storey stiffnesses in MN/m, from the ground up
        k1: &storey {lognormal: [200, 30]}
        k2: *storey
        k3: *storey
        k4: *storey
        k5: *storey
        k6: *storey
      sensors: 2
      noise: 0.02  # mm; or the name of a column
      draws: 1024
      # correlation: {length: 2}  # of the sensors' errors, along `floor`
      # criterion: trace  # or determinant, or weighted
      # method: auto  # or global, or local
    prediction: shear_building.py:wind_drift  # what the measurements are for
  stiffness:  # without a prediction, the design is for the parameters, and picks other floors
    <<: *building
"""


def starter_files() -> dict[str, bytes]:
    names = "shear_building.py", "shear_building_floors.csv"
    return {"design.yaml": CONFIG.encode()} | {
        name: (EXAMPLES / name).read_bytes() for name in names
    }
