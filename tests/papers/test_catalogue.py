"""The catalogues, their code and config/paper.yaml must fit each other."""

import inspect

import pytest

from stochflow.config import read_config, validate_config
from stochflow.papers.catalogue import recipes
from stochflow.papers.exhibit import maker


@pytest.fixture(scope="module")
def studies(root):
    return validate_config(read_config(root / "config" / "paper.yaml")).studies


def test_every_exhibit_has_its_studies_and_every_study_is_needed(studies):
    shown = {name for recipe in recipes().values() for name in recipe["studies"]}
    behind = {need.study for study in studies.values() for need in study.needs}
    assert shown | behind == set(studies)


def test_every_function_takes_its_studies_and_options():
    for recipe in recipes().values():
        bound = inspect.signature(maker(recipe)).bind(*recipe["studies"])
        assert len(bound.args) == len(recipe["studies"])
