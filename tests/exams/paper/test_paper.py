"""Numbers, options, types and inline keys, in the forms that papers print them."""

import pytest

from pipeline.errors import InputError
from pipeline.exams import ProblemKind
from pipeline.records import Flag, QuestionType
from tests.exams.readings import RIVERS, brief, ids, keys

STEM = "哪條河最長？"
OPTIONS = "(A)淡水河(B)濁水溪(C)高屏溪"
Q = STEM + OPTIONS
NEXT = "哪座山最高？(A)玉山(B)雪山"


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (f"（　）1.{Q}", None),
        (f"1.（　）{Q}", None),
        (f"（ Ｂ ） 7.{Q}", "B"),
        (f"1.(A){Q}", "A"),
        (f"B 1.{Q}", "B"),
        (f"1.{Q}\n12\n請翻頁繼續作答", None),
        (f"（ ３ ）1.{STEM}①淡水河②濁水溪③高屏溪", "C"),
        (f"(2)1.{STEM}(1)淡水河(2)濁水溪(3)高屏溪", "B"),
        (f"1.( 2 ){STEM} ○1淡水河 ○2濁水溪 ○3高屏溪", "B"),
        (f"( )⒈ {Q}", None),
        (f"4 \n{Q}", None),
        (f"1、{Q}", None),
        (f"第1題 {Q}", None),
        (f"(1) {Q}", None),
        (f"１．（4 分）{STEM}（ ）\n{OPTIONS}", None),
        (f"1.{STEM}（B）\n{OPTIONS}", "B"),
        (f"1.{Q}。（C）", "C"),
        (f"1.{STEM}①淡水河②濁水溪③高屏溪。", None),
        (f"1.{STEM}（①淡水河　②濁水溪　③高屏溪）。", None),
        (f"1.{STEM}○\n1淡水河 ○\n2濁水溪 ○\n3高屏溪", None),
        (f"1 {STEM}\n\ue18c淡水河 \ue18d濁水溪 \ue18e高屏溪", None),
        (f"1.{STEM}（Ａ）淡水河（Ｂ）濁水溪（Ｃ）高屏溪", None),
        (f"1.{STEM}\nＡ．淡水河\nＢ．濁水溪\nＣ．高屏溪", None),
        (f"1.{STEM}A、淡水河B、濁水溪C、高屏溪", None),
        (f"1.{STEM}A 淡水河 B 濁水溪 C 高屏溪", None),
        (f"1.{STEM}\n(A)淡水河 B.濁水溪 Ｃ．高屏溪", None),
        (f"1.{STEM}\na) 淡水河\nb) 濁水溪\nc) 高屏溪", None),
        (f"1.{STEM}\n1.淡水河\n2.濁水溪\n3.高屏溪", None),
        (f"1.{STEM}\nA.淡水河 C.高屏溪\nB.濁水溪", None),
        ("1.哪條河\n最長？①淡水河②濁\n水溪③高屏\n溪", None),
        (f"1.{Q}\n正确答案：B", "B"),
        (f"1.{Q}【答案】B", "B"),
        (f"1.{Q} 答：(B)", "B"),
        (f"1.{Q}\n　解答 　Ｂ", "B"),
        (f"1.{Q}\n答案B", "B"),
        (f"1.{Q}\n答案：\nB", "B"),
        (f"1.{Q}\n答案：濁水溪", "B"),
        (f"1.{Q}\n答案：B(对)", "B"),
        (f"1.{Q}\nB(对)", "B"),
        (f"1.{STEM}\n答案：B\n{OPTIONS}", "B"),
        (f"1.{STEM}A.淡水河 B.濁水溪(正确答案) C.高屏溪", "B"),
        (f"1.{Q}\n【详解】(A)太短(C)次之，故选 B。", "B"),
        (f"1.{Q}\n答案：B或C", "B/C"),
        (f"1.{Q}\n答案：送分", ""),
        (f"{STEM}\nA. 淡水河\nB) 濁水溪\nC. 高屏溪\nANSWER: B", "B"),
        (f"1.哪 條 河 最 ⻑？{OPTIONS}", None),
        ("1.哪條河最長？(A)淡⽔河(B)濁\U000e01e1水溪(C)高ㄍㄠ屏ㄆㄧㄥˊ溪ㄒㄧ", None),
        (f"1.哪條河\n\n第 2 頁，共 9 頁\n請翻頁繼續作答\n\n最長？{OPTIONS}", None),
        (f"1.哪條河第 2 頁，共 9 頁最長？{OPTIONS}\n（試題結束）", None),
        (f"班級：　姓名：\n1.請用鉛筆作答。\n2.不可交談。\n1.{Q}", None),
        (f"注意事項\n1.請用鉛筆作答。\n一、選擇題\n1.{Q}", None),
        (f"一、選擇題：1.{Q}", None),
        (f"一、单项选择题：本题共1小题。1.{Q}", None),
        (f"二、是非題\n1.{STEM}\n（A) 淡水河\n（B) 濁水溪\n（C) 高屏溪", None),
        (f"1.{STEM}A淡水河 B濁水溪 C高屏溪", None),
        (f"1.{STEM}\nA. A. 淡水河\nB. A. 濁水溪\nC. A. 高屏溪", None),
        (f"1.{STEM}(A)A.淡水河 (B)B.濁水溪 (C)C.高屏溪", None),
        (f"【单选题】7.{Q}", None),
        (f"4【单选题】{Q}", None),
        (f"1.(单选题, 2分){Q}", None),
        (f"1.{Q}。【99基測】\n《答案》B", "B"),
        (f"1.{Q}(112會考)", None),
        (f"1.（2021·山东·中考真题）{Q}", None),
        (f"【109學測】1.{Q}", None),
        (f"1.{STEM}( ) B\n{OPTIONS}", "B"),
        (f"( ) B 1.{Q}", "B"),
        (f"1.{Q}\n我的答案：A 正确答案：B", "B"),
        (f"1.{Q}\n學生答案：A\n標準答案：B", "B"),
        (f"1.{Q}\n答案：(B) 濁水溪", "B"),
    ],
)
def test_every_form_of_one_question_reads_the_same(read, text, key):
    exam = read(text)
    assert brief(exam) == [(STEM, RIVERS, key)]
    assert exam.problems == ()


@pytest.mark.parametrize(
    "text",
    [
        f"1.{Q}（A）2.{NEXT}",
        f"1.{Q} 2.{NEXT}",
        f"( )⒓ {Q}\n( )13.{NEXT}",
        f"1.{Q}\n編碼：00012　出處：P.8\n2.{NEXT}",
        f"1.{Q}\n　解析 　理由有：\n1.它最長。\n2.(A)較短(C)次之。\n2.{NEXT}",
        f"（　）{Q}\n（　）{NEXT}",
        f"{Q}\n{NEXT}",
        f"{Q}\n答案：B\n解析：(A)較短。\n{NEXT}\n答案：A",
        f"1.{Q}\n1.{NEXT}",
        f"小學期末考\n1.{Q}\n- 1 -\n小學期末考卷甲\n2.哪座山\n"
        "- 2 -\n小學期末考卷甲\n最高？(A)玉山(B)雪山",
    ],
)
def test_a_question_ends_where_the_next_begins(read, text):
    exam = read(text)
    assert [each[:2] for each in brief(exam)] == [(STEM, RIVERS), ("哪座山最高？", "玉山|雪山")]
    assert len(set(ids(exam))) == 2


@pytest.mark.parametrize(
    ("text", "stem", "options"),
    [
        ("1895年發生何事？(A)割臺(B)建省", "1895年發生何事？", "割臺|建省"),
        (
            "步道全長\n3.5 公里，要走多久？(A)一天(B)一時",
            "步道全長3.5 公里，要走多久？",
            "一天|一時",
        ),
        ("多長？\n(A)1.5公里\n(B)2.5公里\n(C)3.5公里", "多長？", "1.5公里|2.5公里|3.5公里"),
        ("何年？○11624年 ○21662年", "何年？", "1624年|1662年"),
        ("何年？①1624年②1662年", "何年？", "1624年|1662年"),
        ("古都有？甲、臺南 乙、基隆 ①甲 ②甲乙", "古都有？甲、臺南 乙、基隆", "甲|甲乙"),
        ("发明有 ①造纸 ②火药 ③电灯 A.①② B.①③", "发明有 ①造纸 ②火药 ③电灯", "①②|①③"),
        ("(甲)日治 (乙)荷治，依先後 (A)乙甲(B)甲乙", "(甲)日治 (乙)荷治，依先後", "乙甲|甲乙"),
        ("何者對？\n1.靠海\n2.多山\n3.少雨\n(A)12(B)23", "何者對？1.靠海2.多山3.少雨", "12|23"),
        ("A、B兩地何者高？A.A地 B.B地 C.同高", "A、B兩地何者高？", "A地|B地|同高"),
        ("電話？\nA) 110\nB) 119\nC) 3", "電話？", "110|119|3"),
        ("西元前（BC）年？A.甲 B.乙 C.丙", "西元前（BC）年？", "甲|乙|丙"),
        ("其中（A）處是哪？A.甲 B.乙", "其中（A）處是哪？", "甲|乙"),
        ("何事？(A)建省(B)改制（1905年廢科考）", "何事？", "建省|改制（1905年廢科考）"),
        ("誰對？(A)甲(B)乙(C)(A)和(B)", "誰對？", "甲|乙|(A)和(B)"),
        ("誰？" + "".join(f"({c}){c * 2}" for c in "ABCDEFGH"), "誰？", "AA|BB|CC|DD|EE|FF|GG|HH"),
    ],
)
def test_numbers_and_labels_inside_a_question_stay_there(read, text, stem, options):
    exam = read(f"1.{Q}\n2.{text}\n3.{NEXT}")
    assert brief(exam)[1] == (stem, options, None)
    assert (ids(exam), exam.problems) == (["1", "2", "3"], ())


@pytest.mark.parametrize(
    ("mark", "key"),
    [(mark, "T") for mark in ("○", "O", "〇", "√", "ˇ", "對", "正確", "T")]
    + [(mark, "F") for mark in ("╳", "×", "X", "✕", "錯", "錯誤", "F")],
)
def test_true_and_false_marks(read, mark, key):
    exam = read(f"（ {mark} ）1.臺灣四面環海。\n2.洗手要①沖水②搓揉。\n答案：{mark}")
    assert brief(exam) == [("臺灣四面環海。", "", key), ("洗手要①沖水②搓揉。", "", key)]
    assert exam.items[0].question.type is QuestionType.TRUE_FALSE


def test_numbers_start_again_in_each_section(read):
    exam = read(f"一、是非題\n1.臺灣是島。\n2.玉山在海底。\n二、選擇題\n1.{Q}\n三、多選題\n1.{Q}")
    assert ids(exam) == ["1-1", "1-2", "2-1", "3-1"]
    assert [i.question.type for i in exam.items] == ["true_false"] * 2 + ["single", "multiple"]


@pytest.mark.parametrize("key", ["解答 ＡＣ", "答案：A、C", "答案：A#C", "答案：(A)(C)"])
def test_several_answers(read, key):
    exam = read(f"1.{Q}\n{key}")
    assert (keys(exam), exam.items[0].question.type) == (["AC"], QuestionType.MULTIPLE)


@pytest.mark.parametrize(
    "opening",
    [
        "閱讀短文，回答第 2 至 3 題\n小島四面環海，居民多捕魚。",
        "2-3 為題組\n小島四面環海，\n居民多捕魚。",
        "小島四面環海，居民多捕魚。据此完成 2～3 题。",
    ],
)
@pytest.mark.parametrize("before", [Q, f"{Q}\n【解析】它最長。", "（○）臺灣是島。"])
def test_a_group_shares_its_passage(read, opening, before):
    exam = read(f"1.{before}\n{opening}\n2.{Q}\n3.{Q}\n4.{Q}")
    passages = [item.question.passage[:13] for item in exam.items]
    assert passages == ["", *["小島四面環海，居民多捕魚。"] * 2, ""]
    assert "小島" not in str(exam.items[0])


def test_a_list_in_the_next_passage_is_not_a_written_questions_options(read):
    exam = read(f"1.請說明理由。\n2-3 為題組\n資料甲：島上多山。\n資料乙：島上多雨。\n2.{Q}\n3.{Q}")
    assert [item.question.passage for item in exam.items] == [
        "資料甲：島上多山。資料乙：島上多雨。"
    ] * 2


def test_parts_of_a_question_are_not_its_options(read):
    exam = read(f"1.小島四面環海。\n（　）(1){Q}\n（　）(2){NEXT}\n解答 (1)Ｃ；(2)Ａ")
    assert (ids(exam), keys(exam)) == (["1.1", "1.2"], ["C", "A"])
    assert {item.question.passage for item in exam.items} == {"小島四面環海。"}


def test_an_explanation_stays_out_of_the_question(read):
    item = read(f"1.{Q}\n【答案】B\n【解析】濁水溪最長。").items[0]
    assert (item.question.options[-1], item.explanation) == ("高屏溪", "濁水溪最長。")


@pytest.mark.parametrize(
    ("words", "flagged"),
    [(words, True) for words in ("如附圖", "圖(三)", "表 2", "右图", "下表")]
    + [(words, False) for words in ("上圖書館", "試圖一次", "代表 2 人", "如表示")],
)
def test_figures_are_flagged(read, words, flagged):
    flags = read(f"1.{words}，{Q}").items[0].question.flags
    assert flags == ((Flag.NEEDS_FIGURE,) if flagged else ())


@pytest.mark.parametrize("heading", ["問答題", "填充題", "配合題", "連連看", "非選擇題"])
def test_written_questions_are_listed_as_unsupported(read, heading):
    exam = read(f"一、選擇題\n1.{Q}\n二、{heading}\n1.寫出：(1)一條河 (2)一座山")
    assert [(p.kind, p.place) for p in exam.problems] == [
        (ProblemKind.UNSUPPORTED, "line 4, question 2-1")
    ]


@pytest.mark.parametrize(
    ("text", "kind", "reason"),
    [
        (f"1.{Q}\n（　）2.{STEM}(淡水河濁水溪高屏溪)", ProblemKind.UNREAD, "no options"),
        (f"1.{Q}\n2.誰？(A)甲(B)乙(D)丁", ProblemKind.UNREAD, "option C is missing"),
        (f"1.{Q}\n4.{Q}", ProblemKind.UNREAD, "skips 2 to 3"),
        (f"1.{Q}\n2.{'長' * 20_001}{Q}", ProblemKind.UNREAD, "limit is 20,000"),
        (f"二、單選題: 共39題\n1.{Q}", ProblemKind.COUNT_MISMATCH, "39 questions are declared"),
        (f"一、選擇題（每題2分，共40分）\n1.{Q}", ProblemKind.COUNT_MISMATCH, "20 questions"),
        (f"1.{Q}\n答案：E", ProblemKind.KEY, "outside the 3 options"),
    ],
    ids=range(7),
)
def test_a_bad_question_is_reported_and_strict_makes_it_an_error(read, text, kind, reason):
    exam = read(text)
    assert brief(exam)[0] == (STEM, RIVERS, None)
    assert [(p.kind, reason in p.reason) for p in exam.problems] == [(kind, True)]
    with pytest.raises(InputError, match=reason):
        read(text, strict=True)


def test_a_worked_solution_and_written_answers_are_not_questions(read):
    text = (
        f"1．{Q}\n【解答】解：A．太短。\n故选：B．\n2．简述。\n参考答案\n1.B\n2．（1）长。（2）宽。"
    )
    exam = read(text)
    assert (brief(exam), len(exam.problems)) == ([(STEM, RIVERS, "B")], 1)


def test_slots_to_fill_with_codes_are_not_true_or_false(read):
    exam = read(f"1.{Q}\n2.請填入代號：\n（　）(1)最長的河\n（　）(2)最高的山")
    assert [problem.kind for problem in exam.problems] == [ProblemKind.UNSUPPORTED] * 2


@pytest.mark.parametrize("last", ["112", "2", "1.5 公里"])
def test_a_number_after_the_last_label_is_an_option(read, last):
    exam = read(f"要打幾號？\nA) 110\nB) 119\nC) {last}\nANSWER: C\n\n{STEM}\nA) 甲\nB) 乙")
    assert brief(exam) == [("要打幾號？", f"110|119|{last}", "C"), (STEM, "甲|乙", None)]


def test_letters_in_mid_stem_are_the_key(read):
    exam = read("1.流經（AC）等縣的是濁水溪。\nA.彰化\nB.臺東\nC.雲林")
    assert brief(exam) == [("流經（ ）等縣的是濁水溪。", "彰化|臺東|雲林", "AC")]
    assert exam.items[0].question.type is QuestionType.MULTIPLE


def test_a_letter_before_the_stem_is_a_key_only_if_most_questions_have_one(read):
    assert keys(read(f"1.( ) B {Q}\n2.( ) C {Q}")) == ["B", "C"]
    assert keys(read(f"1.( ) B 國的{Q}\n2.( ){Q}")) == [None, None]


def test_a_type_before_each_number(read):
    exam = read(f"【单选题】1.{Q}\n答案：B\n【判断题】2.臺灣是島。\n答案：正确\n【多选题】3.{Q}")
    assert [item.question.type for item in exam.items] == ["single", "true_false", "multiple"]
    assert (ids(exam), keys(exam)) == (["1", "2", "3"], ["B", "T", None])


@pytest.mark.parametrize("opening", ["＊溪：", "註：", "資料來源："])
def test_a_footnote_is_neither_an_option_nor_a_passage(read, opening):
    exam = read(f"1.{Q}\n{opening}山間的小河，在臺灣也用來稱呼\n比較大的河川。\n2.{Q}")
    assert brief(exam) == [(STEM, RIVERS, None)] * 2
    assert not any(item.question.passage for item in exam.items)


def test_parts_that_set_tasks_are_not_options(read):
    exam = read(f"1.{Q}\n2.讀圖：\n(1)指出這條河的名稱。（2分）\n(2)它為何泛濫？\n答案：(1)")
    assert [problem.kind for problem in exam.problems] == [ProblemKind.UNSUPPORTED]


def test_a_last_statement_may_open_with_a_figure(read):
    assert ids(read("一、是非題\n1、臺灣是島。\n2、18歲就成年。")) == ["1", "2"]


@pytest.mark.parametrize("space", "\t \u3000")
def test_a_very_long_gap_changes_nothing(read, space):
    gap = space * 40_000
    assert brief(read(f"{gap}。\n1.{STEM}{gap}{OPTIONS}")) == [(STEM, RIVERS, None)]


def test_no_questions_is_an_error(read):
    with pytest.raises(InputError, match="No questions were found"):
        read("今天天氣很好。\n我們去爬山。")
