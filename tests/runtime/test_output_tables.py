import pytest

from stochflow.runtime.models.output_files import parse_output


@pytest.mark.parametrize(
    "text", ["t;u\n0,5;−2\n1;3,25\n;\n", "t,state,u\n0.5,converged,-2\n1,converged,3.25\n"]
)
def test_a_programs_table_may_have_decimal_commas_or_a_column_of_words(tmp_path, text):
    (path := tmp_path / "out.csv").write_text(text, encoding="utf-8")
    assert parse_output(path) == {"t": [0.5, 1], "u": [-2, 3.25]}


@pytest.mark.parametrize("text", ["t,u\n1,NA\n", "t,u\n1,2\n2,failed\n"])
def test_a_word_in_place_of_a_result_is_refused(tmp_path, text):
    (path := tmp_path / "out.csv").write_text(text)
    with pytest.raises(ValueError, match="is not a row of numbers"):
        parse_output(path)
