import pytest

from pipeline.planning.catch_all import Role, role_of

WORDINGS = {
    Role.ALL: "以上皆是 以上皆是。 以上都可以 以上皆有可能 以上都需要 上述皆正確 三者皆是"
    " 其餘三個選項皆是 其他选项均可 以上三項都對 以上的方法都有效 以上都沒錯"
    " 以上都是不錯的選擇 都可以 全部都是",
    Role.NONE: "以上皆非 以上都不是 以上皆錯 都不對 均不正确 以上都不需要 兩者皆非 以上答案均錯誤"
    " 以上都沒有 沒有正確答案 其他選項都不可能",
    Role.ORDINARY: "18歲以上 都是沿海城市 皆由中央任命 都市 都會區 都不參加 兩者都靠海"
    " 兩者皆不斷上升 以上課為優先 上述地區雨量多 其他國家都反對 全民健保 是 不是 非洲",
}


@pytest.mark.parametrize(
    ("option", "role"), [(option, role) for role in Role for option in WORDINGS[role].split()]
)
def test_role(option, role):
    assert role_of(option) is role


def test_spacing_and_english():
    assert role_of(" 以 上\n皆 是 ") is Role.ALL
    assert role_of("None of the above.") is Role.NONE
    assert role_of("") is Role.ORDINARY
