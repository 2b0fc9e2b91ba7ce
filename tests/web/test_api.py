import io

import pytest
from bs4 import BeautifulSoup
from openpyxl import load_workbook

from pipeline.web import records
from tests.web.servers import LONGEST_RIVER, RIVERS, HeldReader, answers, ended, serving, upload

PAPER = """1. 臺灣最長的河川是哪一條？ (A)淡水河 (B)濁水溪 (C)高屏溪 (D)大甲溪
2. 下列哪一項敘述不正確？ (A)河川大多短而急 (B)濁水溪是最長的河川 (C)北部終年下雪
4. 曾文水庫供應哪裡的灌溉用水？ (A)嘉南平原 (B)蘭陽地區 (C)花東縱谷
"""


def parse(client, name, content, **fields):
    return client.post("/api/exams", files={"exam": (name, content), **fields})


def test_an_exam_goes_from_a_file_to_a_workbook(client):
    upload(client, {"河川.txt": RIVERS})
    exam = parse(client, "月考.txt", PAPER.encode("cp950"), key=("解答.txt", b"1.B 2.C 4.B")).json()
    assert [q["read_as_negated"] for q in exam["questions"]] == [False, True, False]
    assert [problem["kind"] for problem in exam["problems"]] == ["unread"]

    job = client.post("/api/answers", json={"questions": exam["questions"]}).json()
    assert [(a["answer"], a["correct"]) for a in job["answers"]] == [
        ("B", True),
        ("C", True),
        ("A", False),
    ]
    cited = job["answers"][0]["evidence"][0]
    assert (cited["file"], cited["title"]) == ("河川.txt", "河川")
    assert cited["support"] == "濁水溪是臺灣最長的河川。"

    download = client.get(f"/api/jobs/{job['job']}/answers.xlsx")
    sheet = load_workbook(io.BytesIO(download.content)).active
    assert [cell.value for cell in sheet["D"]] == ["answer", "B", "C", "A"]
    saved = BeautifulSoup(client.get(f"/api/jobs/{job['job']}/answers.html").text, "lxml")
    assert [paragraph.text for paragraph in saved.select_one(".quote")("p")] == RIVERS


def test_a_corrected_negation_overrides_detection(client):
    upload(client, {"河川.txt": RIVERS})
    question = LONGEST_RIVER | {"options": ["淡水河", "濁水溪"]}
    (plain,), (negated,) = answers(client, question), answers(client, question | {"negated": True})
    assert (plain["answer"], negated["answer"], negated["rule"]) == ("B", "A", "negation")


def test_a_job_shows_its_progress_and_then_its_answers(tmp_path):
    reader = HeldReader()
    with serving(tmp_path, reader=reader) as client:
        upload(client, {"河川.txt": RIVERS})
        started = client.post("/api/answers?wait=false", json={"questions": [LONGEST_RIVER]})
        path = f"/api/jobs/{started.json()['job']}"
        running, early = client.get(path).json(), client.get(f"{path}/answers.csv")
        reader.release.set()
        assert (started.status_code, early.status_code) == (202, 409)
        assert (running["state"], running["done"]) == ("running", 0)
        assert ended(client, started)["answers"][0]["answer"] == "B"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"questions": [LONGEST_RIVER]}, "no textbook"),
        ({"questions": [LONGEST_RIVER], "escalate": True}, "No language model was named"),
        ({"questions": []}, "body.questions"),
        ({"questions": ["河川"]}, "body.questions.0"),
        (
            {"questions": [LONGEST_RIVER, {"id": "2", "options": ["甲", "乙"]}]},
            "questions, question 2",
        ),
        ({"questions": [LONGEST_RIVER | {"answer": "F"}]}, "questions, question 1"),
        ({"questions": [LONGEST_RIVER | {"options": 7}]}, "question 1: a question needs"),
        ({"questions": [LONGEST_RIVER | {"question": "河" * 30_000}]}, "questions, question 1"),
    ],
)
def test_a_bad_request_gets_one_message(shared_client, body, words):
    response = shared_client.post("/api/answers", json=body)
    assert response.status_code == 400
    assert words in response.json()["error"]


def test_a_bad_exam_is_named_as_the_user_named_it(client):
    response = parse(client, "C:\\考卷\\月考.docx", b"not a document")
    assert response.status_code == 400
    assert response.json()["error"].startswith("月考.docx: It is not really a .docx file")


def test_too_many_questions_are_refused(client, monkeypatch):
    monkeypatch.setattr(records, "MOST_QUESTIONS", 2)
    assert "has 3 questions" in parse(client, "月考.txt", PAPER.encode()).json()["error"]


@pytest.mark.parametrize("path", ["/api/jobs/7", "/api/jobs/7/answers.xlsx", "/docs", "/redoc"])
def test_what_is_not_there_is_not_found(client, path):
    response = client.get(path)
    assert (response.status_code, list(response.json())) == (404, ["error"])


def test_the_api_describes_itself(client):
    assert "/api/answers" in client.get("/openapi.json").json()["paths"]
