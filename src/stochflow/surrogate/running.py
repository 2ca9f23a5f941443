"""The user's model, ready to run at a grid's points."""

from stochflow.runtime.models.opening import UserModel
from stochflow.runtime.models.runner import Runner
from stochflow.runtime.step import Step
from stochflow.surrogate.layout import Layout


def grid_runner(step: Step, layout: Layout) -> Runner:
    model, data = UserModel(step), {}
    for path in step.inputs["data"]:
        from stochflow.surrogate.reading import user_table  # imports pandas, which is slow

        data = model.data(user_table(path, step.settings), list(step.settings["parameters"]))
    return model.runner(layout.variables, layout.constants, data)
