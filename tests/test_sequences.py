import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import sequences
from pipeline.cli import demo, main
from tests.builders import read_jsonl, write_jsonl


@given(st.lists(st.text(), max_size=8), st.slices(8))
def test_a_spool_reads_as_a_list(things, some):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sequences, "_MOST_IN_MEMORY", 2)
        spool = sequences.spooled(iter(things))
        assert list(zip(spool, spool, strict=True)) == [(thing, thing) for thing in things]
        assert [spool[at] for at in range(-len(things), len(spool))] == things * 2
        assert list(spool[some]) == things[some]


@pytest.mark.parametrize(
    ("command", "kind"), [("answer", "csv"), ("check", "jsonl"), ("check", "html")]
)
def test_a_bank_on_disk_gives_the_same_file(tmp_path, demo_index, monkeypatch, command, kind):
    exam = str(write_jsonl(tmp_path / "exam.jsonl", read_jsonl(demo.EXAM)[::16]))
    output, written = tmp_path / f"out.{kind}", []
    options = ["--index", str(demo_index), "--reader", "lexical", "--lessons", "demo-02"]
    for most in (1000, 1):
        monkeypatch.setattr(sequences, "_MOST_IN_MEMORY", most)
        assert main([command, exam, exam, *options, "-o", str(output)]) == 0
        written.append(output.read_bytes())
    assert written[0] == written[1]
