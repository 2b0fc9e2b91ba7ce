import pytest

from pipeline.files import replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    file = tmp_path / "answers.csv"
    file.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(file) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(file.name, "old")]
