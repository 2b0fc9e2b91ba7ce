import pytest

from pipeline.exams import read_exam


@pytest.fixture
def read(tmp_path):
    """Save text as a file, and perhaps its key as another, and read it."""

    def read(
        text, name="exam.txt", key=None, key_name="key.txt", shown="", shown_key="", **settings
    ):
        (tmp_path / name).write_text(text, encoding="utf-8")
        if key:
            (tmp_path / key_name).write_text(key, encoding="utf-8")
        settings |= {"name": shown, "key_name": shown_key}
        return read_exam(tmp_path / name, key=tmp_path / key_name if key else None, **settings)

    return read
