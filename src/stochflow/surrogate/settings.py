"""The config keys of a surrogate study."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from stochflow.runtime.models.priors import Parameters
from stochflow.runtime.models.settings import Running
from stochflow.runtime.settings import AnyCase, Study


class SurrogateStudy(Running, Study):
    kind: AnyCase[Literal["surrogate"]] = Field(description="The kind of study.")
    parameters: Parameters = Field(description="A distribution or a constant for each.")

    @property
    def user_files(self) -> list[Path]:
        return self.model_files
