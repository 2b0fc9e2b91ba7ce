"""Units, each with its dimension and its size in that dimension's own unit."""

from __future__ import annotations

from pipeline.text.quantities.quantity import Dimension

DAYS_IN_YEAR = 365
_DAY = 1 / DAYS_IN_YEAR
_CLASSIFIERS = (
    "个种类项座条所家间户次届任族国县省区级层段期部本册件张艘辆架台只头棵株支根颗枚栋"
    "处场班组队席票站道门首篇章批份代款样步大院权洲季餐回趟圈箱包袋斤担石口孔线面块片"
    "字瓶杯碗桶盒罐套双对束串盏幅封句则笔科节课团群列排轮局遍港市镇乡村岛"
)
_SIZES: dict[Dimension, dict[str, float]] = {
    Dimension.LENGTH: {
        "公里 千米 km": 1000,
        "公尺 米 m": 1,
        "公分 厘米 cm": 0.01,
        "公厘 毫米 mm": 0.001,
        "海里 浬": 1852,
        "英里 哩": 1609.344,
        "英尺 呎": 0.3048,
    },
    Dimension.AREA: {
        "平方公里 平方千米 km²": 1e6,
        "公顷": 1e4,
        "甲": 9699.17,
        "亩": 1e4 / 15,
        "公亩": 100,
        "坪": 400 / 121,
        "平方公尺 平方米 m²": 1,
    },
    Dimension.VOLUME: {"立方公尺 立方米 公秉": 1, "公升 升": 1e-3, "毫升 cc": 1e-6},
    Dimension.MASS: {"公吨 吨": 1000, "公斤 千克 kg": 1, "台斤": 0.6, "公克 克": 0.001},
    Dimension.DURATION: {
        "个世纪": 100,
        "年 周年 个年头": 1,
        "个月": 1 / 12,
        "周 星期 个星期 个礼拜": 7 * _DAY,
        "天 日": _DAY,
        "小时 个小时 个钟头": _DAY / 24,
        "分钟": _DAY / 24 / 60,
        "秒 秒钟": _DAY / 24 / 3600,
    },
    Dimension.AGE: {"岁 周岁 足岁": 1},
    Dimension.DEGREE: {"度 ° °c ℃ °n °s °e °w": 1},
    Dimension.MONEY: {"元 块钱 美元 日圆 圆": 1},
    Dimension.SHARE: {"% 个百分点": 0.01, "‰": 0.001},
    Dimension.MULTIPLE: {"倍": 1},
    Dimension.PEOPLE: {"人 位 名 人次 人口": 1},
    Dimension.COUNT: {" ".join(_CLASSIFIERS): 1},
}
UNITS = {
    name: (dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
UNIT = "(?:{})(?![a-z])".format("|".join(sorted(UNITS, key=len, reverse=True)))
