"""Expected failures, as data that the command, the API and the page each word for their user."""

from __future__ import annotations

import errno

from pipeline.words import NOTHING, Words, joined, verbatim

_IN_CHINESE: dict[int | None, str] = {
    errno.EACCES: "沒有權限使用這個檔案，或是它正由其他程式開啟。",
    errno.EPERM: "沒有權限使用這個檔案。",
    errno.EROFS: "這個磁碟是唯讀的。",
    errno.ENOENT: "找不到這個檔案或資料夾。",
}


class TextbookQAError(Exception):
    """Something outside the user's input failed: a download, the disk, a server. Exit status 1."""

    def __init__(self, what: Words, where: Words = NOTHING, remedy: Words = NOTHING) -> None:
        """`what` and `remedy` are whole sentences; `where` is a file, and a place in it."""
        super().__init__(what, where, remedy)
        self.what, self.where, self.remedy = what, where, remedy

    @property
    def words(self) -> Words:
        return joined([self.where, joined([self.what, self.remedy], " ", "")], ": ", "：")

    def __str__(self) -> str:
        return str(self.words)


class InputError(TextbookQAError):
    """The user's mistake. Exit status 2."""


def from_the_system(error: OSError, *, named: bool = True) -> TextbookQAError:
    """A failure of the disk or the like. `named` says whether to name the file."""
    reason = error.strerror or str(error)
    where = verbatim(error.filename) if named and error.filename else NOTHING
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return TextbookQAError(
            Words(f"{reason}.", "磁碟空間不足。"),
            where,
            Words("Free some space, and try again.", "請清出空間後再試一次。"),
        )
    chinese = _IN_CHINESE.get(error.errno, f"無法使用檔案（{reason}）。")
    return TextbookQAError(Words(f"{reason}.", chinese), where)


def newer_format(stored: object) -> InputError:
    return InputError(
        Words("It was made by a newer textbook-qa.", "這是較新版 textbook-qa 產生的檔案。"),
        verbatim(stored),
        Words("Upgrade to use it.", "請先升級。"),
    )
