import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from pipeline.cli import main
from pipeline.index.build import build_index
from pipeline.readers.lexical import LexicalReader
from tests.builders import RIVERS, read_jsonl, write_jsonl
from tests.index.corpora import LESSONS, write_lessons
from tests.web.browser import chromium

RIVER, BASIN = LESSONS["rivers"]
MARKUP = "<img src=x onerror=alert(1)></script>"
LONGEST = {"question": "臺灣最長的河川是哪一條？", "options": RIVERS, "answer": "B"}
QUESTIONS = [
    {**LONGEST, "id": "a 1", "lesson": "rivers", "evidence": [RIVER]},
    {
        "id": "negated",
        "question": "下列何者不是河川？",
        "options": ["濁水溪", "高屏溪", "阿里"],
        "answer": "C",
        "evidence": [RIVER, BASIN],
    },
    {**LONGEST, "id": "all", "options": [*RIVERS, "以上皆是"], "evidence": ["濁水溪全長第一。"]},
    {
        "id": "wiki",
        "question": "亞洲最長的河流是？",
        "options": ["黃河", "長江"],
        "answer": "B",
        "evidence": [],
    },
    {"id": "statement", "type": "true_false", "question": "玉山是臺灣最高的山。", "answer": "T"},
    {"id": "unkeyed", "question": "最高的山是？", "options": ["玉山", "雪山"]},
    {"id": "voided", "question": "最低的山是？", "options": ["玉山", "雪山"], "accepted": []},
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    articles = [
        {
            "id": "1",
            "title": "長江",
            "url": "https://example.org/a",
            "text": "長江是亞洲最長的河流。",
        },
        {"id": "2", "title": MARKUP, "url": "javascript:alert(1)", "text": "鄭成功擊敗荷蘭人。"},
    ]
    build_index(
        folder / "index",
        [write_lessons(folder / "lessons.jsonl")],
        [write_jsonl(folder / "articles.jsonl", articles)],
    )
    return folder / "index"


@pytest.fixture
def evaluate(index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, questions=QUESTIONS, name="questions.jsonl"):
        write_jsonl(Path(name), questions)
        shared = ["--index", str(index), "--reader", "lexical", "-o", "out"]
        return main(["evaluate", name, *shared, *options])

    return run


@pytest.fixture
def scored(monkeypatch):
    """The ids of the questions that reach the reader."""
    ids, score = [], LexicalReader.score

    def counting(reader, prompts):
        ids.extend(prompt.plan.question.id for prompt in prompts)
        return score(reader, prompts)

    monkeypatch.setattr(LexicalReader, "score", counting)
    return ids


def metrics():
    return json.loads(Path("out/metrics.json").read_text(encoding="utf-8"))


def runs(method="default"):
    return {run["setting"]: run for run in metrics()["runs"] if run["method"] == method}


def sizes():
    return {setting: run["n"] for setting, run in runs().items()}


SIZES = {"GSE1": 3, "GSE1-Neg": 1, "GSE1-AllAbv&NonAbv": 1, "LSE": 5, "LSE-SE1": 3, "LSE-SE2": 1}


def test_every_method_is_decided_from_one_reading_for_each_setting(evaluate, scored, capsys):
    assert evaluate("--method", "all") == 0
    assert len(scored) == 3 + 5
    assert sizes() == SIZES
    assert len(metrics()["runs"]) == 7 * len(SIZES)
    assert runs("bert-mc")["GSE1-Neg"]["accuracy"] == 0
    assert runs("jjs")["GSE1-Neg"]["accuracy"] == 1
    assert runs("bert-mc")["GSE1"]["causes"]["wrong_rule"] == 1
    for run in metrics()["runs"]:
        assert sum(run["causes"].values()) == run["n"] - run["correct"]
        assert run["interval"][0] <= run["accuracy"] <= run["interval"][1]
    tests = {
        (*test["first"].values(), *test["second"].values()): test
        for test in metrics()["comparisons"]
    }
    assert tests["jjs", "GSE1", "bert-mc", "GSE1"]["difference"] == pytest.approx(1 / 3)
    assert tests["jjs", "GSE1", "jjs", "LSE-SE1"]["n"] == 3
    out = capsys.readouterr().out
    assert "GSE1 (n=3)" in out
    assert "Left out, having no key: 1 question (unkeyed)." in out
    assert "Left out, being voided: 1 question (voided)." in out


def test_retrieval_figures_trec_files_and_log(evaluate):
    assert evaluate() == 0
    retrieval = metrics()["retrieval"]
    assert retrieval["gold_not_indexed"] == ["all"]
    assert retrieval["success@3"]["value"] == pytest.approx(2 / 3)
    assert (retrieval["MRR"]["n"], retrieval["MRR"]["value"]) == (2, 1)
    assert Path("out/qrels.trec").read_text().splitlines() == [
        "a%201 0 textbook:rivers:0 1",
        "negated 0 textbook:rivers:0 1",
        "negated 0 textbook:rivers:1 1",
    ]
    assert Path("out/run.trec").read_text().startswith("a%201 Q0 textbook:rivers:0 1 ")
    log = read_jsonl(Path("out/log.jsonl"))
    assert [line["id"] for line in log] == ["a 1", "negated", "all", "wiki", "statement"]
    assert log[0]["gold_rank"] == 1
    assert log[0]["readings"]["gold"]["answers"]["default"]["answer"] == "B"
    assert metrics()["versions"]["model"].startswith("lexical-")
    assert "4 textbook passages" in metrics()["versions"]["index"]


def test_switches_do_not_change_the_subsets(evaluate):
    assert evaluate("--no-negation", "--no-all-of-the-above") == 0
    assert sizes() == SIZES
    assert runs()["GSE1-Neg"]["accuracy"] == 0


def test_more_settings_see_only_their_source(evaluate):
    names = ["textbook-only", "wikipedia-only", "closed-book"]
    assert evaluate(*(f"--also={name}" for name in names)) == 0
    log = read_jsonl(Path("out/log.jsonl"))
    sources = [
        {seen["passage"].split(":")[0] for q in log for seen in q["readings"][name]["evidence"]}
        for name in names
    ]
    assert sources == [{"textbook"}, {"wikipedia"}, set()]
    assert [test["second"]["setting"] for test in metrics()["comparisons"]] == ["LSE-SE1", *names]


def test_abstentions_are_wrong_and_counted(evaluate):
    assert evaluate("--min-confidence", "1") == 0
    run = runs()["LSE"]
    assert (run["accuracy"], run["abstained"], run["calibration_error"]) == (0, 5, None)


def test_a_file_without_gold_evidence_gives_lse_alone(evaluate, capsys):
    multiple = {"type": "multiple", "question": "哪些是河川？", "answer": "AB"}
    assert evaluate(questions=[LONGEST, {**multiple, "options": ["濁水溪", "高屏溪", "雪山"]}]) == 0
    assert sizes() == {"LSE": 2}
    assert runs()["LSE"]["by_type"].keys() == {"single", "multiple"}
    assert metrics()["retrieval"] is None
    assert "Retrieval is not measured" in capsys.readouterr().out


def test_an_interrupted_run_writes_nothing_and_resumes(evaluate, scored, monkeypatch):
    score = LexicalReader.score

    def halting(reader, prompts):
        if len(scored) == 5:
            raise KeyboardInterrupt
        return score(reader, prompts)

    with monkeypatch.context() as patch:
        patch.setattr(LexicalReader, "score", halting)
        assert evaluate() == 130
    assert [path.name for path in Path("out").iterdir()] == [".metrics.json.journal"]
    assert evaluate() == 0
    assert len(scored) == 3 + 5
    assert not list(Path("out").glob(".*"))


def test_the_report_is_self_contained_and_keeps_text_as_text(evaluate):
    marked_up = {
        "id": f'"{MARKUP}',
        "question": f"誰擊敗荷蘭人？{MARKUP}",
        "options": ["鄭成功", MARKUP],
        "answer": "A",
        "evidence": [MARKUP],
    }
    assert evaluate("--method", "all", questions=[*QUESTIONS, marked_up]) == 0
    page = BeautifulSoup(Path("out/report.html").read_text(encoding="utf-8"), "lxml")
    assert [len(page.select(tag)) for tag in ("details", "svg", "script")] == [6, 3, 1]
    assert not page.select("img, link, [src]")
    assert {link["href"] for link in page.select("a")} == {"#questions", "https://example.org/a"}
    credits = [credit.text for credit in page.select("cite")]
    assert {"Wikipedia: 長江 (CC BY-SA)", f"Wikipedia: {MARKUP} (CC BY-SA)"} <= set(credits)
    assert page.select_one("details mark").text == RIVER
    negated = page.select_one("details[data-kind~=negated]")
    assert negated.select_one("[data-method=bert-mc]")["data-outcome"] == "wrong wrong_rule"


def test_the_questions_that_one_evidence_alone_gets_right_are_a_click_away(evaluate, tmp_path):
    misleading = ["臺灣最長的河川是淡水河。"]
    questions = [
        {**LONGEST, "id": "both", "evidence": [RIVER]},
        {**LONGEST, "id": "gold", "answer": "A", "evidence": misleading},
        *({**LONGEST, "id": f"retrieved{n}", "evidence": misleading} for n in (1, 2)),
    ]
    assert evaluate(questions=questions) == 0
    with chromium(tmp_path) as browser:
        browser.driver.get(Path("out/report.html").resolve().as_uri())
        table = "table:has([data-filters])"
        row = dict(
            zip(
                browser.texts(f"{table} thead th"),
                browser.texts(f"{table} tbody tr > *"),
                strict=True,
            )
        )
        assert (row["right only with gold"], row["right only with retrieved"]) == ("1", "2")
        browser.type("[name=text]", "left from an earlier search")
        for column, listed in ((4, ["gold"]), (5, ["retrieved1", "retrieved2"])):
            browser.click(f"{table} td:nth-child({column}) a")
            assert browser.texts("summary small") == listed


@pytest.mark.parametrize(
    ("options", "changes", "message"),
    [
        ([], {"questions": QUESTIONS[-2:]}, "No question has a key"),
        (["-o", "questions.jsonl"], {}, "This is a file. Name another folder"),
        (["-o", "."], {"name": "log.jsonl"}, "is an input and would be overwritten"),
    ],
)
def test_bad_input_gets_one_message(evaluate, capsys, options, changes, message):
    assert evaluate(*options, **changes) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_setting_needs_its_source(evaluate, capsys):
    build_index(Path("books"), [write_lessons(Path("lessons.jsonl"))])
    assert evaluate("--index", "books", "--also", "wikipedia-only") == 2
    assert "needs wikipedia passages" in capsys.readouterr().err


def test_accuracy_is_grouped_by_any_field(evaluate, capsys):
    questions = [
        {**LONGEST, "id": "1", "grade": 5, "tags": ["河川", "地理"]},
        {**LONGEST, "id": "2", "grade": 5, "tags": ["河川"], "answer": "A"},
        {**LONGEST, "id": "3"},
    ]
    assert evaluate("--group-by", "grade", "--group-by", "tags", questions=questions) == 0
    groups = json.loads(Path("out/metrics.json").read_bytes())["groups"]
    counted = {
        name: [(g["value"], g["correct"], g["n"]) for g in of] for name, of in groups.items()
    }
    assert counted == {
        "grade": [("5", 1, 2), (None, 1, 1)],
        "tags": [("地理", 1, 1), ("河川", 1, 2), (None, 1, 1)],
    }
    assert "Accuracy by tags" in Path("out/report.html").read_text("utf-8")
    assert evaluate("--group-by", "year", questions=questions) == 2
    assert "No question has the field 'year'" in capsys.readouterr().err


def test_a_trec_run_is_the_retrieval_in_its_own_order(evaluate, capsys):
    lines = ["a%201 Q0 textbook:rivers:0 2 -7.5 x", "a%201 Q0 textbook:mountains:1 1 -2 x"]
    Path("mine.trec").write_text("\r\n".join(lines), "utf-8-sig")
    assert evaluate("--trec-run", "mine.trec", questions=[QUESTIONS[0], QUESTIONS[4]]) == 0
    assert "lacks 1 of the questions" in capsys.readouterr().err
    assert Path("out/run.trec").read_text().split()[2::6] == [
        *("textbook:mountains:1", "textbook:rivers:0")
    ]
    assert json.loads(Path("out/metrics.json").read_bytes())["retrieval"]["MRR"]["value"] == 0.5
    assert read_jsonl(Path("out/log.jsonl"))[1]["readings"]["retrieved"]["evidence"] == []
    assert evaluate("--trec-run", "out/run.trec") == 2
    assert "would be overwritten" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("all 0 textbook:rivers:0 1", "line 1: This is not a line of a TREC run"),
        ("all Q0 textbook:lakes:0 1 1 x", "line 1: The index has no passage textbook:lakes:0"),
        ("other Q0 textbook:rivers:0 1 1 x", "none of these questions"),
    ],
)
def test_a_bad_trec_run_is_explained(evaluate, capsys, line, message):
    Path("mine.trec").write_text(line)
    assert evaluate("--trec-run", "mine.trec") == 2
    assert message in capsys.readouterr().err
