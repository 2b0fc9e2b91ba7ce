"""Saved exams, through the routes that the page uses."""

import io
import re

import pytest
from openpyxl import load_workbook

from tests.web.materials import PAPER, write_bank, write_pictured_paper
from tests.web.servers import FORTS, RIVERS, add_exam, ended, upload

TEACHERS = "".join(
    f"{line}\n答案：{key}\n" for line, key in zip(PAPER.splitlines(), "BCB", strict=True)
)


def questions(client, exam):
    return [e["question"] for e in client.get(exam).json()["entries"] if not e["deleted"]]


def keys(client, exam):
    return "".join(question.get("answer", "-") for question in questions(client, exam))


def path_of(client, exam, place):
    return f"{exam}/questions/{client.get(exam).json()['entries'][place]['number']}"


def give_key(client, exam, text):
    started = client.put(f"{exam}/key", files={"key": ("解答.txt", text.encode())})
    return ended(client, started)["state"]


@pytest.mark.parametrize("key", ["1.B 2.C 3.B", TEACHERS, "1.B 2.C 3.B" + "\n" * 999])
@pytest.mark.parametrize("order", [1, -1])
def test_a_key_is_told_from_its_paper_in_any_order_and_size(client, key, order):
    exam = add_exam(client, dict([("甲.txt", PAPER), ("乙.txt", key)][::order]))
    assert (client.get(exam).json()["name"], keys(client, exam)) == ("甲", "BCB")


def test_two_exams_do_not_key_each_other(client):
    other = "".join(f"{n}. 第{n}座山在哪裡？ (A)北部 (B)南部\n答案：A\n" for n in (1, 2, 3))
    add_exam(client, {"月考.txt": PAPER, "小考.txt": other})
    listed = client.get("/api/work").json()["exams"]
    found = {exam["name"]: keys(client, f"/api/work/{exam['id']}") for exam in listed}
    assert found == {"月考": "---", "小考": "AAA"}


def test_corrections_outlast_a_key_file_that_comes_and_goes(client):
    exam = add_exam(client, {"月考.txt": PAPER})
    first, second, third = (path_of(client, exam, place) for place in range(3))
    client.patch(first, json={"id": "一", "question": "哪一條河最長？", "negated": True})
    client.patch(second, json={"answer": "d"})
    client.put(f"{third}/deleted", json=True)
    client.post(f"{exam}/questions", json={"id": "4", "type": "true_false", "question": "河短。"})
    client.put(f"{first}/checked", json=True)
    before = client.get(exam).json()["entries"]

    assert give_key(client, exam, "1.B 2.C 3.B") == "done"
    assert keys(client, exam) == "BD-"
    assert questions(client, exam)[0] == before[0]["question"] | {"answer": "B"}
    assert give_key(client, exam, "今天天氣很好。") == "failed"
    assert keys(client, exam) == "BD-"
    ended(client, client.delete(f"{exam}/key"))
    assert client.get(exam).json()["entries"] == before


def test_a_passage_is_corrected_for_its_whole_group(client):
    exam = add_exam(client, {"月考.txt": f"閱讀下文，回答第1至2題：小明到淡永旅行。\n{PAPER}"})
    client.patch(path_of(client, exam, 1), json={"passage": "小明到淡水旅行。"})
    passages = [question.get("passage") for question in questions(client, exam)]
    assert passages == ["小明到淡水旅行。", "小明到淡水旅行。", None]


def test_a_number_is_never_used_twice(client):
    exam = add_exam(client, {"月考.txt": PAPER})
    first, second = path_of(client, exam, 0), path_of(client, exam, 1)
    assert "number 2" in client.patch(first, json={"id": "2"}).json()["error"]
    client.put(f"{second}/deleted", json=True)
    client.patch(first, json={"id": "2"})
    assert client.put(f"{second}/deleted", json=False).status_code == 400
    assert [question["id"] for question in questions(client, exam)] == ["2", "3"]


def test_a_result_is_stale_only_while_its_inputs_differ(client):
    def stale():
        return client.get(exam).json()["results"][0]["stale"]

    upload(client, {"河川.txt": RIVERS})
    exam = add_exam(client, {"月考.txt": PAPER})
    client.post(f"{exam}/results/answers")
    first = path_of(client, exam, 0)
    client.put(f"{first}/checked", json=True)
    client.patch(exam, json={"name": "期末考"})
    assert not stale()
    for deleted in (True, False):
        client.put(f"{first}/deleted", json=deleted)
        assert stale() is deleted
    upload(client, {"城堡.txt": FORTS})
    assert stale()


def test_a_corrected_key_is_in_the_banks_workbook(client, tmp_path):
    upload(client, {"課本.txt": RIVERS + FORTS})
    exam = add_exam(client, {"題庫.xlsx": write_bank(tmp_path / "bank.xlsx").read_bytes()})
    client.patch(path_of(client, exam, 1), json={"answer": "C"})
    client.post(f"{exam}/results/check")
    book = load_workbook(io.BytesIO(client.get(f"{exam}/results/check.xlsx").content))
    header, row = book["Check"].values
    assert (row[header.index("id")], row[header.index("key")]) == ("2", "C")


def test_figures_go_from_exams_to_answers(client, tmp_path):
    upload(client, {"河川.txt": RIVERS})
    paper = write_pictured_paper(tmp_path / "a.pdf").read_bytes()
    read = client.post("/api/exams", files={"exam": ("a.pdf", paper)}).json()
    [image] = read["questions"][1]["figure_images"]
    job = client.post("/api/answers", json=read).json()
    assert image in client.get(f"/api/jobs/{job['job']}/answers.html").text
    assert "figure_images" not in job["answers"][1]
    read["questions"][1]["figure_images"] = ["https://site.example/a.png"]
    assert client.post("/api/answers", json=read).status_code == 400


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("甲.txt", ""),
        ("甲.txt", "今天天氣很好。"),
        ("甲.txt", "1.B 2.C 3.B 4.A"),
        ("甲.txt", "1. 請說明原因。\n2. 為什麼？"),
        ("甲.txt", b"\xff\x81\xff\x80\xfe" * 9),
        ("甲.txt", PAPER.replace("2.", "7.").replace("3.", "8.") + "9. 哪一個？ (A)甲\n答案：1.E"),
        ("甲.docx", b"PK\x03\x04 damaged"),
        ("甲.pdf", b"%PDF-1.4 damaged"),
        ("甲.xlsx", b"PK\x03\x04 damaged"),
        ("甲.jsonl", '{"question": "甲",\n'),
        ("甲.xml", "<?xml version='1.0'?><quiz><question></quiz>"),
        ("甲.csv", "題目,A,B,答案\n哪一個？,甲,乙,1\n"),
        ("甲.csv", "題目,A,B,答案\n哪一個？,甲,,C\n哪一座？,甲,乙,E\n"),
    ],
)
def test_no_english_reaches_the_chinese_page(shared_client, name, content):
    files = {"exam": (name, content)}
    reply = shared_client.post("/api/exams?language=zh", files=files).json()
    problems = [problem["place"] + problem["reason"] for problem in reply.get("problems", [])]
    said = "".join([reply.get("error", ""), *problems, *reply.get("notes", [])]).replace(name, "")
    assert said and not re.findall("[a-z]{2,} [a-z0-9]+|--[a-z]+", said)
