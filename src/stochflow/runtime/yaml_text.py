"""Reading YAML so that each value stays as it was typed.

YAML's own rules make 8 of `010`, 630 of `10:30`, 1.1 of the column `1.10` and false of the gas
`NO`. Here such values stay text, and the key that holds one decides what it means.
"""

import re
from pathlib import Path
from typing import Any

import yaml

from stochflow.errors import InputError

MOST_CHARACTERS = 1_000_000
TOO_LONG = f"a config is limited to {MOST_CHARACTERS:,} characters, with its aliases written out"
TAG = "tag:yaml.org,2002:"
PASTED_SPACE = re.compile("^( *|[^#\n]*?:)\xa0", re.MULTILINE)  # in an indent, or after a key
HINTS = {
    "'\\t'": "indent with spaces, not tabs",
    "escape": "put text with a backslash in single quotes",
    "impossible": "correct it",
    "repeated": "keep one of the two",
    "limited": "move long lists to files, or split it",
}


class _Loader(yaml.SafeLoader):
    def construct_document(self, node: yaml.Node) -> Any:
        nodes, characters = [node], 0
        for each in nodes:  # an alias is met once for each use, so one within itself never ends
            if (characters := characters + len(each.value) + 1) > MOST_CHARACTERS:
                raise yaml.MarkedYAMLError(problem=TOO_LONG, problem_mark=each.start_mark)
            if isinstance(each, yaml.MappingNode):
                _settle_keys([key for key, _ in each.value])
                nodes += [part for pair in each.value for part in pair]
            elif isinstance(each, yaml.SequenceNode):
                nodes += each.value
        return super().construct_document(node)

    def construct_as_typed(self, node: yaml.ScalarNode) -> Any:
        """A number, if it prints as it was typed, and otherwise the text."""
        try:  # Snakemake loads the file too, and would fail with a traceback
            value = yaml.SafeLoader.yaml_constructors[node.tag](self, node)
        except (ValueError, KeyError):
            problem = f"'{node.value[:60]}' is an impossible date or number"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None
        return value if type(value) in (int, float) and str(value) == node.value else node.value


for _name in "int", "float", "bool", "timestamp":
    _Loader.add_constructor(TAG + _name, _Loader.construct_as_typed)


def _settle_keys(keys: list[yaml.Node]) -> None:
    """Every key is text, and comes once."""
    seen = set()
    for key in keys:
        if isinstance(key, yaml.ScalarNode) and key.tag != TAG + "merge":
            if key.value in seen:
                problem = f"the key '{key.value}' is repeated"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            key.tag = TAG + "str"


def read_yaml(path: Path) -> Any:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MOST_CHARACTERS + 1)
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"{path}: {TOO_LONG}; {HINTS['limited']}")
        if pasted := PASTED_SPACE.search(text):
            raise InputError(
                f"{path}, line {len(text[: pasted.end()].splitlines())} has a non-breaking "
                "space, as text copied from a web page may; type a plain one"
            )
        return yaml.load(text, _Loader)
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}; check the path, or make one with `stochflow init`"
        ) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        remedy = next(
            (hint for sign, hint in HINTS.items() if sign in str(error.problem)),
            "check the indents and brackets, and put quotes around text with signs such as : % *",
        )
        raise InputError(f"{path}, line {line}: {error.problem}; {remedy}") from None
    except (UnicodeDecodeError, yaml.YAMLError):
        raise InputError(f"{path} is not UTF-8 text; save it again as UTF-8") from None
    except RecursionError:
        raise InputError(f"{path} nests its lists or keys too deeply; flatten them") from None
