import json

import pytest

from pipeline.documents import json_lines, limits
from pipeline.errors import InputError
from pipeline.exams import read_exam

RECORDS = [{"question": f"第{n}課的河是？", "options": ["淡水河", "濁水溪"]} for n in range(30)]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


@pytest.fixture
def bank(tmp_path, monkeypatch):
    monkeypatch.setattr(json_lines, "_BLOCK_BYTES", 200)
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    return tmp_path / "bank.jsonl"


def test_a_bank_past_the_usual_limit_is_read_in_blocks(bank, monkeypatch):
    spread = [json.dumps(record, indent=1) for record in RECORDS[5:9]]
    bank.write_text("\r\n".join([*LINES[:5], *spread, "", *LINES[9:]]), "utf-8-sig")
    stems = [item.question.stem for item in read_exam(bank).items]
    assert stems == [record["question"] for record in RECORDS]
    monkeypatch.setattr(limits, "JSON_LINES_BYTES", 2000)
    with pytest.raises(InputError, match="the limit is"):
        read_exam(bank)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"question": ', "line 21.*not valid JSON"),
        (LINES[0].encode("cp950"), "line 21.*UTF-8"),
        (json.dumps(RECORDS[0] | {"id": 2}).encode(), "line 21.*already used on line 2\\."),
    ],
)
def test_a_fault_is_placed_in_the_whole_file(bank, line, message):
    bank.write_bytes(b"\n".join([*map(str.encode, LINES[:20]), line, *map(str.encode, LINES[20:])]))
    with pytest.raises(InputError, match=message):
        read_exam(bank)


def test_another_encoding_is_read_whole(bank):
    bank.write_text("\n".join(LINES[:9]), "cp950")
    assert read_exam(bank, encoding="cp950").items[8].question.stem == RECORDS[8]["question"]
