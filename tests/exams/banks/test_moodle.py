"""GIFT and Moodle XML, as Moodle exports them."""

import pytest

from pipeline.errors import InputError
from pipeline.records import Flag
from tests.exams.readings import brief, ids

GIFT = r"""
// question: 0  name: Switch category
$CATEGORY: $course$/top

::島::[html]<p dir\="ltr">哪裡<b>沒有</b>機場？&nbsp;</p><p><img src\="map.png"></p>{
	=<p>龜山島 &amp; 基隆嶼</p>#對了
	~[moodle]澎湖
	~[plain]<蘭嶼>
}

::多::哪些是離島？{~%50%綠島 ~%50%金門 ~%-100%南投}

::說明::[html]<p>以下是第二部分</p>

::判::澎湖是縣。{TRUE}

::填::雙心石滬在{=%100%澎湖# =%100%七美# =%50%海邊#}的南方。

::年::荷蘭人哪一年來到大員？{#=%100%1624:0#}

::配::請配對。{=<p>拼板舟</p> -> 蘭嶼 =石滬 -> 澎湖 = -> 綠島}

::約::玉山約幾公尺？{#3950:50}

::論::請說明。{}
"""


def question(kind, name, text, *parts):
    return (
        f'<question type="{kind}"><name><text>{name}</text></name><questiontext format="html">'
        f"<text><![CDATA[{text}]]></text></questiontext>{''.join(parts)}</question>"
    )


def answer(weight, text, more="", notation="html"):
    opening = f'<answer fraction="{weight}" format="{notation}">'
    return f"{opening}<text><![CDATA[{text}]]></text>{more}</answer>"


def pair(item, match):
    return f"<subquestion><text>{item}</text><answer><text>{match}</text></answer></subquestion>"


QUESTIONS = [
    '<question type="category"><category><text>top</text></category></question>',
    question(
        "multichoice",
        "島",
        '<p>哪裡<b>沒有</b>機場？&nbsp;</p><p><img src="map.png"></p>',
        answer(100, "<p>龜山島 &amp; 基隆嶼</p>", "<feedback><text>對了</text></feedback>"),
        answer(0, "澎湖"),
        answer(0, "<蘭嶼>", notation="plain_text"),
    ),
    question(
        "multichoice",
        "多",
        "哪些是離島？",
        "<single>false</single>",
        *map(answer, (50, 50, -100), ("綠島", "金門", "南投")),
    ),
    question("description", "說明", "<p>以下是第二部分</p>"),
    question("truefalse", "判", "澎湖是縣。", answer(100, "true"), answer(0, "false")),
    question(
        "shortanswer",
        "填",
        "雙心石滬在_____的南方。",
        *map(answer, (100, 100, 50), ("澎湖", "七美", "海邊")),
    ),
    question(
        "numerical", "年", "荷蘭人哪一年來到大員？", answer(100, 1624, "<tolerance>0</tolerance>")
    ),
    question(
        "matching",
        "配",
        "請配對。",
        *map(pair, ("<p>拼板舟</p>", "石滬", ""), ("蘭嶼", "澎湖", "綠島")),
    ),
    question("numerical", "約", "玉山約幾公尺？", answer(100, 3950, "<tolerance>50</tolerance>")),
    question("essay", "論", "請說明。"),
]
XML = f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>{"".join(QUESTIONS)}</quiz>'


@pytest.mark.parametrize(("name", "text"), [("a.txt", GIFT), ("a.xml", XML)], ids=["gift", "xml"])
def test_every_type_of_question(read, name, text):
    exam = read(text, name)
    assert brief(exam) == [
        ("哪裡沒有機場？[圖]", "龜山島 & 基隆嶼|澎湖|<蘭嶼>", "A"),
        ("哪些是離島？", "綠島|金門|南投", "AB"),
        ("澎湖是縣。", "", "T"),
        ("雙心石滬在（　　）的南方。", "", "澎湖/七美"),
        ("荷蘭人哪一年來到大員？（　　）", "", "1624"),
        ("拼板舟", "蘭嶼|澎湖|綠島", "A"),
        ("石滬", "蘭嶼|澎湖|綠島", "B"),
    ]
    assert ids(exam) == ["島", "多", "判", "填", "年", "配.1", "配.2"]
    first = exam.items[0]
    assert (first.question.flags, first.explanation) == ((Flag.NEEDS_FIGURE,), "對了")
    assert [problem.kind for problem in exam.problems] == ["unsupported"] * 2
    assert ["以下是第二部分" in note for note in exam.notes] == [True]


def test_a_question_whose_brace_is_never_closed_is_unread(read):
    exam = read("澎湖是縣。{T}\n\n哪裡？{=東 ~西", "a.gift")
    assert [(problem.kind, problem.place) for problem in exam.problems] == [("unread", "line 3")]


@pytest.mark.parametrize(
    ("text", "cause"), [("<quiz>\n<question></quiz>", "line 2: .*not valid"), ("<a/>", "kind")]
)
def test_other_xml_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, "a.xml")
