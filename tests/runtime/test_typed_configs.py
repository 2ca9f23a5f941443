"""Every key of every kind, found by walking the models, takes values as people type them."""

import copy
import re
from contextlib import suppress
from typing import Annotated, get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from stochflow.config import KINDS, Config, read_config, sift_config, validate_config
from stochflow.errors import InputError
from stochflow.runtime.models.priors import FAMILIES, Distribution
from stochflow.runtime.settings import Resources, Settings

JUNK = [None, "", "a b", "~x", "9" * 300, 10**400, -1, 0.5, "inf", [], [[]], [None], {}, {"a": []}]
JARGON = re.compile(r"function-|\w\[\w+\]|\[key\]|[Ii]nput should|valid |instance|tag|\n")
# Counts that the data bound, products that have a limit of their own, and numbers of things.
SIZES_NOTHING = "seed header modes segment iterations window size shape dof node fixed designs"


def groups(hint=Config):
    if isinstance(hint, type) and issubclass(hint, Settings):
        return {hint}.union(*(groups(field.annotation) for field in hint.model_fields.values()))
    return set().union(*map(groups, get_args(hint)))


@pytest.fixture(scope="module")
def keys():
    """Group, key, its validator and its JSON Schema."""
    found = []
    for group in groups():
        for key, field in group.model_fields.items():
            if (group, key) != (Config, "studies"):
                adapter = TypeAdapter(Annotated[field.annotation, *field.metadata, None])
                found.append((group, key, adapter, adapter.json_schema()))
    return found


def spellings(schema, home):
    """Pairs of a clean value and of the way that someone might type it."""
    for option in schema.get("anyOf", []) + schema.get("oneOf", []):
        yield from spellings(option, home)
    for choice in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield choice, choice.upper()
    if schema.get("type") == "integer":
        yield (number := max(schema.get("minimum", 2), 2)), f"{number}0e-1"
    if schema.get("type") == "number":
        yield 0.001, "1e-3"
    if schema.get("type") == "boolean":
        yield from [(True, "Yes"), (False, "false")]
    if schema.get("format") == "path":
        yield str(home / "mes données.csv"), "~/mes données.csv"
    if parts := schema.get("prefixItems"):
        for clean, typed in spellings(parts[0], home):
            yield [clean] * len(parts), [typed] * len(parts)
    if items := schema.get("items"):
        count = schema.get("minItems", 1)
        for clean, typed in spellings(items, home):
            yield [clean] * count, [typed] * count
            if count == 1 and items.get("type") == "string":
                yield [clean], typed
    if isinstance(values := schema.get("additionalProperties"), dict):
        yield from (({"a": clean}, {"a": typed}) for clean, typed in spellings(values, home))


def test_every_key_takes_other_spellings(keys, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "mes données.csv").touch()
    tried = set()
    for group, key, adapter, schema in keys:
        for clean, typed in spellings(schema, tmp_path):
            try:
                expected = adapter.validate_python(clean)
            except ValidationError:
                continue  # such as a number where a distribution has to be
            if key != "images":  # kept as written, since they may be patterns
                assert adapter.validate_python(typed) == expected, (group, key)
            tried.add((group, key))
    assert len(tried) > 230


def test_every_count_has_a_limit(keys):
    def is_open(schema):
        if isinstance(schema, list):
            return any(map(is_open, schema))
        if not isinstance(schema, dict):
            return False
        own = schema.get("type") == "integer" and "maximum" not in schema
        return own or is_open([part for name, part in schema.items() if name != "$defs"])

    unlimited = {
        key
        for group, key, _, schema in keys
        if group is not Resources and "properties" not in schema and is_open(schema)
    }
    assert unlimited <= {*SIZES_NOTHING.split(), "parameters"}


def test_every_misspelt_key_gets_its_suggestion():
    for group in groups():
        for key in (each for each in group.model_fields if len(each) > 3):
            with pytest.raises(ValidationError, match=f"write `{key}` if that is meant"):
                group.model_validate({(key[:2] + key[1:]).title(): 1})


@pytest.fixture(scope="module")
def examples(root):
    studies = read_config(root / "config" / "config.yaml")["studies"]
    assert {study["kind"] for study in studies.values()} == set(KINDS)
    return studies


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def test_any_wrong_value_gets_a_plain_sentence(examples):
    sentences = set()
    for study in examples.values():
        unset = [(key,) for key in KINDS[study["kind"]].model_fields]
        for *path, last in {*places(study), *unset} - {()}:
            for junk in JUNK:
                part = changed = copy.deepcopy(study)
                for key in path:
                    part = part[key]
                part[last] = junk
                sentences.update(sift_config({"studies": {"s": changed}})[1].values())
    assert len(sentences) > 1000
    assert [each for each in sentences if JARGON.search(each)] == []


@given(st.sampled_from(sorted(FAMILIES)), st.data())
def test_a_distribution_in_any_case_and_notation(family, data):
    name = "".join(data.draw(st.sampled_from([letter, letter.upper()])) for letter in family)
    count = FAMILIES[family][1].__code__.co_argcount
    digits = sorted(data.draw(st.sets(st.integers(10, 99), min_size=count, max_size=count)))
    power = data.draw(st.integers(-9, 9))
    typed = [f"{each}e{power}" for each in digits]
    law = TypeAdapter(Distribution).validate_python({name: typed})
    assert law == {family: pytest.approx([each * 10.0**power for each in digits])}


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("typed") / "config.yaml"

    def from_text(text):
        path.write_text(text, encoding="utf-8")
        return validate_config(read_config(path))

    return from_text


FIELD = "kind: field, data: {simulate: lognormal_field}"


@given(
    st.sampled_from(["NO", "on", "True", "2024-01-31", "1_000", "0x1F", "10:30", "1e3", "+5"])
    | st.from_regex(r"[0-9]{1,4}(\.[0-9]{1,3})?", fullmatch=True)
)
def test_a_name_stays_as_it_was_typed(load, name):
    config = load(f"studies:\n  {name}: {{{FIELD}, columns: [{name}], draws: 0100}}")
    assert (config.studies[name].columns, config.studies[name].draws) == ([name], 100)


def test_merged_keys_may_be_overridden_but_not_repeated(load):
    text = f"studies:\n  a:\n    <<: &x {{{FIELD}, draws: 20}}\n    draws: 30\n  b: {{<<: *x}}\n"
    assert [each.draws for each in load(text).studies.values()] == [30, 20]
    with pytest.raises(InputError, match="line 3: the key 'draws' is repeated"):
        load(text.replace("draws: 20", "draws: 20, draws: 40"))


BOMB = "a0: &a0 x\n" + "".join(f"a{k}: &a{k} [*a{k - 1}, *a{k - 1}]\n" for k in range(1, 99))
BEAM = "kind: dynamics, substructures: {beam: {beam: {lenght: 1}}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param(BOMB, "limited to 1,000,000 characters", id="aliases"),
        pytest.param("a: " + "[" * 1000, "nests its lists or keys too deeply", id="depth"),
        ("a: &a [*a]", "limited to 1,000,000 characters"),
        ("a: 2024-02-30", "line 1: '2024-02-30' is an impossible date"),
        ("a: 1\nb:\xa02", "line 2 has a non-breaking space"),
        ('a: "C:\\data"', "put text with a backslash in single quotes"),
        ("a: !!python/name:os.getcwd ''", "could not determine a constructor"),
        (f"studies: {{a: {{{FIELD}, detrend: lineer}}}}", "write 'linear' if that is meant"),
        (f"studies: {{a: {{{BEAM}}}}}", "`substructures.beam.beam`: .* write `length`"),
        ("studies: {a: {knid: field}}", "no key `knid`; write `kind`"),
        ("studies: {a: {kind: desing}}", "write 'design' if that is meant"),
        (f"studies: {{É: {{{FIELD}}}, é: {{{FIELD}}}}}", "'é' would share the folder of 'É'"),
        (f"studies: {{INDEX.html: {{{FIELD}}}}}", "cannot be a folder's"),
        (f"studies: {{{'湖' * 90}: {{{FIELD}}}}}", "too long for a folder's"),
    ],
)
def test_mistakes_are_named(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@given(st.text("./\\~ a$\n", min_size=1, max_size=5))
def test_no_name_leads_out_of_the_results(examples, name):
    with suppress(InputError):
        results = validate_config({"studies": {name: examples["lognormal"]}}).results_dir.resolve()
        assert (results / name).resolve().parent == results
