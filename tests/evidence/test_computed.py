# ruff: noqa: E501  (a question stays on one line)
import random

import pytest

from pipeline.evidence.computed import Operation, queries, reckon
from pipeline.records import Evidence, Passage, QuestionType, Source
from tests.builders import plan_of

LESSONS = """
青埔鎮在清乾隆二十五年由客家人開墾。1887年，第一所書院落成；隔年，鎮上設立了郵局。
明治四十一年，糖廠開始運轉，到民國八十七年才停工。民國五十六年，青埔大橋通車，七十二年又興建了圖書館。
青埔鎮面積四十八平方公里，人口約三萬六千人，其中六成五務農，兩成從事工業。鄰近的石角鄉面積有一百二十平方公里，人口只有九千人。
鎮上的三條溪流中，烏石溪長32公里，竹仔溪長18.5公里，大埤溪則有二萬四千公尺。
詩人林秋水（1902～1978）在青埔出生，1931年出版第一本詩集，五年後創辦青埔詩社。
鎮公所設有民政課、財政課、建設課、農業課和社會課。鎮長任期四年，連選得連任一次。年滿七十歲的鎮民，每月可領三千元津貼。
每年農曆三月十五日舉行的迎神祭，是鎮上最熱鬧的活動。雨季從五月到九月，年雨量超過兩千毫米。
鎮內有國小八所、國中三所，另有一所高中。民國90年全鎮有稻田1,500公頃，到了民國110年只剩900公頃。
東邊的尖山海拔1,250公尺，南邊的觀音嶺高860公尺，西邊的虎頭崁只有430公尺。

製茶時，茶農先在清晨採下嫩葉，攤在陽光下萎凋，接著放進鍋中殺青，再用布包起來揉捻，最後烘乾裝罐。
早期茶葉靠挑夫走山路運出，後來改用台車，現在則由貨車載送。
茶葉出口以前，必須先通過檢驗。
本區的茶園由北到南依序是坪頂、鹿寮、霧社和梅坑。
高山茶一斤售價二千四百元，平地茶一斤八百元。每公頃茶園可收成600公斤茶葉。
茶葉在唐代傳入日本，宋代盛行點茶，明代才改用沖泡的方式。荷蘭人在十七世紀初把茶帶到歐洲。1860年代，英國商人開始在本區收購茶葉。

距今約六千年前，海邊出現了大坑文化；約三千五百年前，河谷有了石棺文化；到了一千八百年前，會煉鐵的鐵砂文化興起。
公元前221年，秦统一六国。公元前202年，刘邦建立汉朝。公元105年，蔡伦改进造纸术。
古城的城墙周长约十四公里，共有四座城门，城内居民将近五万人。
该国森林占国土的四分之三，耕地占15%，其余是城市和道路。全国人口为1.2亿，首都有1500万人。
地势每升高100米，气温约下降0.6℃。地球上经度每隔15度，时间相差一小时。
"""
HITS = [
    Evidence(Passage(Source.TEXTBOOK, str(lesson), text, number), 1.0)
    for lesson, paragraphs in enumerate(LESSONS.strip().split("\n\n"))
    for number, text in enumerate(paragraphs.split("\n"))
]
# The right option comes first.
CHOICES = """
青埔鎮開墾於西元哪一年？|1760年|1735年|1725年|1785年
客家人是在哪一個世紀來到青埔開墾的？|十八世紀|十七世紀|十九世紀|二十世紀
客家人在第幾世紀來到青埔開墾？|十八|十七|十九|二十
青埔的郵局設立於哪一年？|1888年|1887年|1886年|1908年
糖廠總共運轉了多少年？|90年|46年|87年|41年
青埔大橋通車是西元幾年？|1967|1956|1983|1945
圖書館比青埔大橋晚幾年完成？|16年|15年|31年|26年
圖書館落成於西元哪一年？|1983年|1972年|1967年|1998年
糖廠停工是在哪個年代？|1990年代|1980年代|1970年代|1900年代
石角鄉的面積比青埔鎮大多少？|72平方公里|168平方公里|48平方公里|62平方公里
青埔鎮的人口大約是石角鄉的幾倍？|四倍|兩倍|三倍|六倍
青埔鎮和石角鄉合起來約有多少人？|四萬五千人|二萬七千人|三萬六千人|五萬人
青埔鎮務農的人口占百分之多少？|65%|56%|20%|35%
青埔鎮務農的人約有多少？|23400人|7200人|12600人|9000人
青埔鎮從事農業和工業以外工作的人占多少？|15%|35%|85%|20%
下列哪一條溪最長？|烏石溪|竹仔溪|大埤溪
下列哪一條溪最短？|竹仔溪|烏石溪|大埤溪
三條溪由長到短排列，何者正確？|烏石溪＞大埤溪＞竹仔溪|大埤溪＞烏石溪＞竹仔溪|竹仔溪＞大埤溪＞烏石溪|烏石溪＞竹仔溪＞大埤溪
大埤溪長幾公里？|24公里|2.4公里|240公里|32公里
烏石溪比竹仔溪長多少公里？|13.5|8|5.5|50.5
林秋水活了幾歲？|76歲|78歲|29歲|47歲
林秋水出版第一本詩集時是幾歲？|29歲|31歲|34歲|47歲
青埔詩社創辦於民國幾年？|25年|20年|36年|31年
林秋水在民國哪一年去世？|民國67年|民國78年|民國20年|民國57年
鎮公所共設有幾個課？|五個|四個|六個|三個
一位鎮長最多可以連續做幾年？|8年|4年|12年|6年
七十五歲的鎮民一年可以領到多少津貼？|36000元|3000元|30000元|12000元
下列哪一位鎮民可以領津貼？|72歲的阿公|65歲的阿嬤|50歲的伯父|18歲的哥哥
迎神祭在農曆哪一天舉行？|3月15日|5月13日|3月5日|9月15日
青埔的雨季長達幾個月？|5個月|9個月|3個月|7個月
青埔鎮的國小和國中一共有幾所？|11所|12所|8所|5所
從民國90年到110年，稻田減少了多少公頃？|600公頃|900公頃|1500公頃|2400公頃
西元2001年時，全鎮有多少稻田？|1500公頃|900公頃|600公頃|1200公頃
哪一座山最高？|尖山|觀音嶺|虎頭崁
第二高的是哪一座？|觀音嶺|尖山|虎頭崁
觀音嶺的高度是虎頭崁的幾倍？|2倍|3倍|4倍|1.5倍
下列哪一件事最早發生？|書院落成|糖廠運轉|大橋通車|興建圖書館
下列哪一件事發生得最晚？|糖廠停工|大橋通車|興建圖書館|詩社創辦
下列何者發生在十九世紀？|設立郵局|糖廠開始運轉|青埔大橋通車|客家人開墾
下列哪一件事發生在大橋通車之後？|興建圖書館|書院落成|創辦詩社|設立郵局
哪一件事發生在日治時期？|創辦青埔詩社|書院落成|青埔大橋通車|糖廠停工
依時間先後排列：甲、大橋通車　乙、書院落成　丙、詩集出版　丁、糖廠停工|乙丙甲丁|乙甲丙丁|丙乙甲丁|丁甲丙乙
由近到遠排列下列事件的時間：①郵局設立②圖書館興建③糖廠開工|②③①|①③②|③②①|②①③
青埔大橋通車五十週年是西元哪一年？|2017年|2006年|2033年|1917年
民國一百年是西元幾年？|2011年|2000年|2012年|1911年
西元1895年屬於哪一個世紀？|19世紀|18世紀|20世紀|17世紀
製茶的步驟依序為何？|採葉→萎凋→殺青→揉捻|萎凋→採葉→揉捻→殺青|採葉→殺青→萎凋→揉捻|殺青→揉捻→採葉→萎凋
運茶方式的演變是？|挑夫、台車、貨車|台車、挑夫、貨車|貨車、台車、挑夫|挑夫、貨車、台車
運茶工具由新到舊排列為何？|貨車、台車、挑夫|台車、挑夫、貨車|挑夫、台車、貨車|挑夫、貨車、台車
茶園由南到北排列，何者正確？|梅坑、霧社、鹿寮、坪頂|坪頂、鹿寮、霧社、梅坑|霧社、梅坑、坪頂、鹿寮|鹿寮、坪頂、梅坑、霧社
哪一處茶園位置最南？|梅坑|坪頂|鹿寮|霧社
製茶的最後一個步驟是什麼？|烘乾|揉捻|殺青|萎凋
製茶的第三個步驟是什麼？|殺青|採嫩葉|萎凋|揉捻
正確的先後順序是？|先檢驗，再出口|先出口，再檢驗
高山茶的價格是平地茶的幾倍？|3倍|2倍|4倍|6倍
買兩斤平地茶要多少錢？|1600元|800元|4800元|2400元
五公頃的茶園可以收成多少茶葉？|3公噸|600公斤|1.2公噸|300公斤
依先後排列：甲、茶傳到歐洲　乙、盛行點茶　丙、英商收購茶葉　丁、茶傳入日本|丁乙甲丙|乙丁甲丙|丁甲乙丙|丙甲乙丁
荷蘭人把茶帶到歐洲，最可能是哪一年？|1610年|1710年|1690年|1510年
三種文化由早到晚的順序是？|大坑文化→石棺文化→鐵砂文化|鐵砂文化→石棺文化→大坑文化|石棺文化→大坑文化→鐵砂文化|大坑文化→鐵砂文化→石棺文化
哪一種文化距今最近？|鐵砂文化|大坑文化|石棺文化
大坑文化比石棺文化大約早多少年？|2500年|3500年|4200年|1700年
秦统一六国是在（　）|公元前3世纪|公元前2世纪|公元3世纪|公元2世纪
从秦统一到汉朝建立相隔多少年？|19年|21年|423年|29年
从汉朝建立到蔡伦改进造纸术，经过了多少年？|306年|97年|326年|116年
该国森林占国土的百分之几？|75%|25%|34%|43%
首都人口占全国的几分之几？|八分之一|四分之一|十分之一|十二分之一
山脚气温为20℃，比山脚高1500米的山顶约为几度？|11℃|9℃|29℃|14℃
两地经度相差45度，时间相差多久？|3小时|1小时|4小时|45分钟
"""
STATEMENTS = """
青埔大橋在1967年通車。|T
青埔大橋在民國七十二年通車。|F
青埔鎮的圖書館建於1980年代。|T
青埔鎮的書院在二十世紀落成。|F
青埔鎮的人口超過三萬人。|T
青埔鎮的居民不到兩萬人。|F
青埔鎮有一半以上的人務農。|T
青埔鎮有過半數的人從事工業。|F
石角鄉的人口約三萬六千人。|F
石角鄉的面積比青埔鎮大。|T
石角鄉的人口比青埔鎮多。|F
大埤溪比竹仔溪短。|F
烏石溪比大埤溪長8公里。|T
烏石溪比大埤溪長12公里。|F
糖廠運轉了九十年。|T
鎮長一任是六年。|F
鎮民年滿六十五歲就可以領津貼。|F
郵局的設立早於書院落成。|F
圖書館是在大橋通車之後才興建的。|T
青埔先有糖廠，後來才有書院。|F
民國六十年時，青埔大橋已經通車。|T
民國六十年時，鎮上還沒有圖書館。|T
鎮公所設有五個課。|T
青埔的年雨量不到一千五百毫米。|F
迎神祭在農曆五月舉行。|F
尖山高度超過一千公尺。|T
觀音嶺高度超過一千公尺。|F
林秋水出生於十九世紀。|F
鎮內有三所國小。|F
英國商人在十九世紀開始收購本區的茶葉。|T
平地茶比高山茶貴。|F
蔡伦改进造纸术是在2世纪初。|T
汉朝建立于公元前221年。|F
石棺文化出現在大約3500年前。|T
鐵砂文化距今約五千年。|F
古城居民超过五万人。|F
古城的城墙大约有14000米长。|T
古城有六座城门。|F
该国有一亿两千万人。|T
"""


def statement(text):
    return plan_of(text, (), type=QuestionType.TRUE_FALSE)


@pytest.mark.parametrize("line", CHOICES.strip().split("\n"))
def test_only_the_right_option_holds(line):
    stem, *options = line.split("|")
    right = options[0]
    random.Random(line).shuffle(options)
    results = reckon(plan_of(stem, options), HITS)
    assert [
        one for one, result in zip(options, results, strict=True) if result and result.holds
    ] == [right]
    for passage, sentence in results[options.index(right)].grounds:
        assert sentence in passage.text


@pytest.mark.parametrize("line", STATEMENTS.strip().split("\n"))
def test_statements(line):
    text, key = line.split("|")
    plan = statement(text)
    [result] = reckon(plan, HITS)
    assert (result.holds != plan.negated) == (key == "T")


def test_the_book_decides():
    plan = statement("我國總統一任是四年。")
    for years, holds in (("四", True), ("六", False)):
        passage = Passage(Source.GOLD, "", f"立法院有113席。總統的任期是{years}年。")
        [result] = reckon(plan, [Evidence(passage, 1.0)])
        assert (result.holds, result.operation) == (holds, Operation.MATCH)
        assert result.grounds == ((passage, f"總統的任期是{years}年。"),)
        assert result.sureness > 0.5


def holding(text, stem, *options):
    plan = plan_of(stem, options) if options else statement(stem)
    results = reckon(plan, [Evidence(Passage(Source.GOLD, "", text), 1.0)])
    return [result and result.holds for result in results]


def test_a_sentences_second_date_has_its_subject_too():
    text = "青埔大圳於1920年動工，1930年完工。"
    assert holding(text, "青埔大圳完工於哪一年？", "1920年", "1930年") == [False, True]
    assert holding(text, "青埔大圳在哪一年動工？", "1920年", "1930年") == [True, False]
    assert holding(text, "青埔大圳在1930年完工。") == [True]
    assert holding(text, "青埔大圳在1920年完工。") == [False]


def test_a_year_of_three_digits_needs_no_calendar():
    text = "唐朝建立於西元618年，907年滅亡，國祚長達289年。"
    assert holding(text, "唐朝建立於618年。") == [True]
    assert holding(text, "唐朝在907年滅亡。") == [True]
    assert holding(text, "唐朝建立於907年。") == [False]
    assert holding(text, "唐朝的國祚有多久？", "289年", "618年") == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        "烏石溪長32公里，大埤溪長24公里，竹仔溪長18公里。",
        "最長的河是烏石溪。大埤溪長24公里，是第二長的河；竹仔溪長18公里。",
    ],
)
def test_a_rank_among_all_things_is_not_taken_from_the_options_alone(text):
    options = "大埤溪", "竹仔溪"
    assert holding(text, "鎮上第二長的河是哪一條？", *options) == [None, None]
    assert holding(text, "鎮上最長的河是哪一條？", *options, "以上皆非") == [None, None]
    assert holding(text, "下列哪一條河最長？", *options, "以上皆非") == [True, False]


@pytest.mark.parametrize("stem", ["最長的河發源於哪一座山？", "最大的湖的水源是（　）。"])
def test_an_extreme_of_another_thing_does_not_rank_the_options(stem):
    text = "尖山高1250公尺，觀音嶺高860公尺。最長的河發源於觀音嶺，注入最大的湖。"
    assert holding(text, stem, "尖山", "觀音嶺") == [None, None]


def test_an_extreme_that_the_book_names_is_not_overruled_by_dates():
    text = "山頂人距今三萬年。河口人距今七千年，河口人最早種稻。"
    assert holding(text, "下列何者最早種稻？", "山頂人", "河口人") == [None, None]


def test_degrees_of_different_hemispheres_are_not_compared():
    text = "北迴歸線位於北緯23.5度。"
    assert (
        holding(text, "北迴歸線的度數是多少？", "北緯23.5度", "南緯23.5度", "北緯66.5度")
        == [None] * 3
    )
    assert holding(text, "北迴歸線位於北緯66.5度。") == [False]


def test_a_negated_stem_is_left_to_the_selector():
    plan = plan_of("哪一年不屬於十九世紀？", ["1801年", "1900年", "1901年"])
    assert [result.holds for result in reckon(plan, [])] == [True, True, False]


def test_all_of_the_above_gets_no_result_of_its_own():
    plan = plan_of("青埔大橋在哪一年通車？", ["1955年", "1960年", "以上皆非"])
    assert [result.holds for result in reckon(plan, HITS)] == [False, False]


@pytest.mark.parametrize(
    "plan",
    [
        plan_of("青埔鎮最熱鬧的活動是什麼？", ["迎神祭", "燈會"]),
        statement("青埔鎮盛產稻米。"),
        statement("月球繞行一圈要二十七天。"),
        plan_of("哪一顆行星最重？", ["木星", "火星"]),
    ],
)
def test_nothing_is_computed_without_a_quantity_of_the_subject(plan):
    assert not any(reckon(plan, HITS))


def test_a_loose_fit_to_a_distant_fact_is_only_a_guess():
    plan = plan_of("沿著溪邊新闢的自行車道有幾公里？", ["5公里", "36.7公里", "90公里"])
    results = reckon(plan, [Evidence(Passage(Source.TEXTBOOK, "a", "烏石溪長32公里。"), 1.0)])
    assert [result.holds for result in results] == [False, True, False]
    assert not any(result.is_sure for result in results)


def test_each_thing_of_a_computation_is_searched_for():
    order = plan_of("先後順序是？甲、設郵局 乙、建書院", ["甲乙", "乙甲"])
    assert queries(order) == ["設郵局", "建書院"]
    span = plan_of("從書院落成到大橋通車，相隔幾年？", ["80年", "60年"])
    assert queries(span) == [span.stem, "从书院落成", "大桥通车"]
    assert queries(plan_of("誰創辦了書院？", ["林秋水", "客家人"])) == []


def test_any_scramble_of_questions_gives_one_sound_result_for_each_option():
    chance = random.Random(0)
    lines = [line.split("|") for line in CHOICES.strip().split("\n")]
    for _ in range(150):
        stem = chance.choice(lines)[0][: chance.randint(1, 20)] + chance.choice(lines)[0][-8:]
        options = chance.choice(lines)[1:] + chance.choice([[], ["0"], ["以上皆是"], [""]])
        plan = chance.choice([plan_of(stem, options), statement(stem + options[0])])
        results = reckon(plan, chance.sample(HITS, chance.randint(0, 4)))
        assert len(results) == len(plan.ordinary)
        assert all(0 < result.sureness <= 1 for result in results if result)
