"""Cut the measurements into realizations."""

import pyarrow as pa

from stochflow.field.preprocess import preprocess
from stochflow.field.settings import Preprocessing
from stochflow.runtime.files import fingerprints
from stochflow.runtime.step import Step, run
from stochflow.runtime.tables import parts, write_matrix, write_object, write_table

EXCLUDED = pa.schema(
    {name: pa.string() for name in ("file", "first", "last")}
    | {"rows": pa.int64(), "reason": pa.string(), "sensors": pa.list_(pa.string())}
)


def main(step: Step) -> None:
    settings = Preprocessing(**step.settings)
    folder = step.inputs.get("simulated_records")
    paths = parts(folder) if folder else step.inputs["data"]
    result = preprocess(paths, settings)
    units = dict.fromkeys(result.sensors, result.unit)
    write_matrix(
        step.outputs["realizations"],
        result.points,
        result.values,
        unit_of=dict.fromkeys(units, "1") if settings.normalize else units,
        sensors=result.sensors,
        segment=result.segment,
        detrend=settings.detrend,
        normalized=settings.normalize,
        rows=result.rows,
        ignored=result.ignored,
        inputs=fingerprints(paths),
    )
    trends = result.values[:0] if result.trends is None else result.trends
    write_matrix(
        step.outputs["trends"], result.points, trends, unit_of=units, normalized=settings.normalize
    )
    write_object(step.outputs["excerpt"], result.excerpt, unit_of=units)
    write_table(step.outputs["origins"], result.origins)
    excluded = pa.Table.from_pylist(result.excluded, EXCLUDED)
    write_table(step.outputs["excluded"], {name: excluded[name] for name in EXCLUDED.names})


if __name__ == "__main__":
    run(main)
