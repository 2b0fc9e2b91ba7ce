"""Units, each with its dimension and its size in that dimension's own unit."""

from __future__ import annotations

from pipeline.text.quantities.quantity import Dimension

DAYS_IN_YEAR = 365
_DAY = 1 / DAYS_IN_YEAR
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
    Dimension.DEGREE: {"度 ° °c ℃": 1},
    Dimension.MONEY: {"元 块钱 美元 日圆 圆": 1},
    Dimension.SHARE: {"% 个百分点": 0.01, "‰": 0.001},
    Dimension.MULTIPLE: {"倍": 1},
    Dimension.PEOPLE: {"人 位 名 人次 人口": 1},
    Dimension.COUNT: {
        "个 种 类 项 座 条 所 家 间 户 次 届 任 族 国 县 省 区 级 层 段 期 部 本 册 件 张 艘 辆 架 台 "
        "只 头 棵 株 支 根 颗 枚 栋 处 场 班 组 队 席 票 站 道 门 首 篇 章 批 份 代 款 样 步 大 "
        "院 权 洲 季 餐 回 趟 圈 箱 包 袋 斤 担 石 口 孔 线 面 块 片 字 "
        "瓶 杯 碗 桶 盒 罐 套 双 对 束 串 盏 幅 封 句 则 笔 科 节 课 团 群 列 排 轮 局 遍 港 市 镇 乡 村 岛": 1
    },
}
UNITS = {
    name: (dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
UNIT = "(?:{})(?![a-z])".format("|".join(sorted(UNITS, key=len, reverse=True)))
