import random

import pytest

from pipeline.corpus.wikipedia.variants import Wordings
from pipeline.corpus.wikipedia.wikitext import page


def plain_text(markup, title="玉山"):
    return page.plain_text(markup, title, Wordings())


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("'''玉山'''在[[臺灣|寶島]]的[[南投縣]]", "玉山在寶島的南投縣"),
        ("去-{zh-cn:悉尼;zh-tw:雪梨}-", "去雪梨"),
        ("去-{zh-hans:悉尼; zh-hk:雪黎; zh-hant:雪梨;}-", "去雪梨"),
        ("去-{A|zh-cn:悉尼}-", "去悉尼"),
        ("姓-{余}-", "姓余"),
        ("甲-{H|zh-cn:悉尼;zh-tw:雪梨}-乙-{T|zh-tw:題}-", "甲乙"),
        ("-{zh-tw:[[雪梨|雪梨市]];zh-cn:-{悉}-尼}-", "雪梨市"),
        ("年份1990-{{nowrap|1995}}-{余}-", "年份1990-1995余"),
        ("高{{convert|3952|m|ft}}", "高3952公尺"),
        ("長{{convert|10|-|20|km|mi|0}}", "長10至20公里"),
        ("高{{convert|5|ft|11|in|cm}}", "高5英尺11英寸"),
        ("人口{{formatnum:23400000}}人", "人口23400000人"),
        ("生於{{birth date|1866|11|02}}", "生於1866年11月2日"),
        ("他（{{bd|1624年|8月27日|1662年|6月23日|鄭}}）", "他（1624年8月27日－1662年6月23日）"),
        ("票價{{某幣|500}}元{{rp|12}}", "票價500元"),
        ("佔{{frac|2|3}}，約10<sup>3</sup>人", "佔2/3，約10^3人"),
        ("名為{{lang|en|Formosa}}或{{lang-pt|Ilha}}", "名為Formosa或Ilha"),
        ("見{{link-en|某港|Some Port}}與{{tsl|en|Some Bay|某灣}}", "見某港與某灣"),
        ("{{小作品|time=1}}\n山高<ref name=a/>。水長<ref>書</ref>。<!-- 註 -->", "山高。水長。"),
        ("[[File:a.jpg|thumb|[[圖]]說]]正文[[分類:山]][[en:Hill]]", "正文"),
        ("見[https://example.org 網站]&amp;<math>\\pi</math>書", "見網站&書"),
        ("三大港：\n* 基隆\n* 高雄\n* 臺中\n完畢", "三大港：基隆；高雄；臺中\n完畢"),
        ("甲\n== 參考資料 ==\n乙\n=== 書 ===\n丙\n== 歷史 ==\n丁", "甲\n丁"),
        (
            ":{| class=x\n|+ 表\n! 山 !! 高度\n|-\n| 玉山 || 3952\n|-\n| 雪山 || 3886\n|}",
            "山：玉山，高度：3952。山：雪山，高度：3886。",
        ),
        ("{{地区用词|cn=硅|tw=矽}}是元素", "矽是元素"),
        ("{{地區用詞|as=譯|cn=硅|start={{langx|en|Silicon}}}}是元素", "硅（Silicon）是元素"),
        ("有{{PLW}}、{{GTM}}與{{JPN}}、{{ROC-1928}}", "有帛琉、瓜地馬拉與日本、中華民國"),
        ("有{{flag|Palau}}、{{flag|GER}}{{flagicon|日本}}、{{flag|唐}}", "有帛琉、德國、唐"),
        ("{{PAGENAME}}最高", "玉山最高"),
        (
            "見{{ill|某港|en|Some Port}}、{{ill|en|某灣|Bay}}、{{ill|甲|en|A|lt=乙}}",
            "見某港、某灣、乙",
        ),
        (
            "流經{{ubl|南投|[[彰化縣|彰化]]}}和{{plainlist|\n* 甲\n* 乙\n}}",
            "流經南投、彰化和甲、乙",
        ),
        ("三港：\n{{columns-list|2|\n* 基隆\n* 高雄\n}}\n完", "三港：基隆；高雄\n完"),
        (
            "他說：{{quote|天下為公。|某人}}{{quote|author=某|text=博愛。}}",
            "他說：天下為公。博愛。",
        ),
        ("{{某頂註|別的山}}\n山上有{{某樣式|冷杉}}{{註|一說}}{{某|date}}", "山上有冷杉"),
        ("{{來源請求|山上有雪。}}{{#if:甲|乙}}", "山上有雪。"),
        ("式子{{nowrap|1=a=b}}與{{nowrap|c{{=}}d{{!}}e}}", "式子a=b與c=d|e"),
        ("寫成<nowiki>[[甲|乙]]</nowiki>，a<b且AT&T", "寫成[[甲|乙]]，a<b且AT&T"),
        ("<div class=x>甲<ref>沒關<span>乙\n[[丙\n{{lang|en|D}}", "甲沒關乙\n丙\nD"),
        (
            "{|\n! 縣 !! 山 !! 高\n|-\n| rowspan='2' | 南投 || 玉山 || 3952\n|-\n| 合歡山 || "
            "rowspan=2|不詳\n|-\n| 臺中\n| 雪山\n|-\n| colspan=3 | 單位是公尺\n|}",
            "縣：南投，山：玉山，高：3952。縣：南投，山：合歡山，高：不詳。"
            "縣：臺中，山：雪山，高：不詳。單位是公尺。",
        ),
        (
            "{|\n! rowspan=2|縣 !! colspan=2|人口\n|-\n! 男 !! 女\n|-\n! 甲\n| 1 || 2\n|}",
            "縣：甲，人口男：1，人口女：2。",
        ),
        (
            "<table><tr><th>縣</th><th>山</th><tr><td rowspan=2>南投<td>甲<tr><td>乙</table>",
            "縣：南投，山：甲。縣：南投，山：乙。",
        ),
        ("{|\n| 甲\n{|\n| 乙 || 丙\n|}\n== 歷史 ==\n戊", "甲 乙，丙。\n戊"),
    ],
)
def test_markup_becomes_what_a_reader_sees(markup, text):
    assert plain_text(markup) == text


def test_an_infobox_gives_short_paragraphs_that_name_the_subject():
    box = (
        "{{Infobox mountain\n| name = 玉山\n| photo = a.jpg\n| image_size = 200\n"
        "| elevation_m = 3952<ref>書</ref>\n| location = {{ubl|[[南投縣]]|嘉義縣}}\n| 別稱 =\n"
        "| leader_title1 = 處長\n| leader_name1 = 某甲\n| first_ascent = 1898年\n"
        f"| 地質 = {'板岩' * 40}\n}}}}\n玉山最高。"
    )
    assert plain_text(box).splitlines() == [
        "玉山最高。",
        "玉山，海拔：3952公尺，位置：南投縣、嘉義縣，處長：某甲，first ascent：1898年。",
        f"玉山，地質：{'板岩' * 40}。",
    ]


def test_a_box_without_the_name_is_known_by_its_facts():
    assert plain_text("{{人物|姓名=甲|圖片=a|籍貫=臺南|朝代=清}}", "甲") == ""
    assert (
        plain_text("{{人物|字=乙|籍貫=臺南|朝代=清}}", "甲") == "甲，字：乙，籍貫：臺南，朝代：清。"
    )
    assert plain_text("{{Navbox|標題=山|一組=甲|二組=乙}}") == ""
    assert plain_text("{{cite web|author=甲|date=1|location=乙}}") == ""


def test_other_regions_words_are_remembered():
    wordings = Wordings()
    markup = (
        "{{NoteTA|G1=地名|T=zh-cn:悉尼;zh-tw:雪梨|1=zh-cn:出租车; zh-tw:計程車;"
        "|2=激光=>zh-tw:雷射}}-{H|zh-cn:软件;zh-tw:軟體}-{{地区用词|cn=硅|tw=矽}}"
    )
    assert page.plain_text(markup, "", wordings) == "矽"
    assert sorted(wordings) == sorted(
        [("悉尼", "雪梨"), ("出租车", "計程車"), ("激光", "雷射"), ("软件", "軟體"), ("矽", "硅")]
    )


@pytest.mark.parametrize(
    "unclosed",
    ["<div>", "<ref>", "<table><tr><td>", "{{a|", "[[", "-{", "[http://a ", "\n{|\n|", "<div "],
)
def test_what_is_never_closed_loses_no_text(unclosed):
    assert plain_text(f"{unclosed}山" * 16_000).count("山") == 16_000


def test_broken_markup_keeps_the_prose_before_it():
    generator = random.Random(3)
    pieces = ["{{", "}}", "[[", "]]", "-{", "}-", "|", "\n{|", "\n|}", "\n|-", "\n!", "\n*", "=="]
    pieces += ["<ref>", "</ref>", "<table>", "</table>", "convert", "frac", "bd", "山", "1", ":"]
    pieces += ["ill", "langx", "ubl", "infobox", "地区用词", "noteTA", "=", "rowspan=2", "<td>"]
    for _ in range(2000):
        noise = "".join(generator.choices(pieces, k=generator.randrange(16)))
        assert plain_text(f"玉山高3952公尺。\n\n{noise}").startswith("玉山高3952公尺。")
