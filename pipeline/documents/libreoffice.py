"""Word 97 and RTF files, which no Python library reads, converted to docx by LibreOffice."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.documents import limits
from pipeline.documents.places import at, shown_as
from pipeline.errors import InputError
from pipeline.words import Words

WORD_97, RICH_TEXT = "MS Word 97", "Rich Text Format"

_PROGRAMS = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
# A document may neither run a macro nor make LibreOffice fetch what it links to.
_SETTINGS = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update">
<prop oor:name="Link"><value>2</value></prop></item>
</oor:items>"""
_SAVE_IT = Words("Open it in Word and save it as .docx.", "請用 Word 開啟，另存為 .docx。")


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


@contextmanager
def as_docx(path: Path, input_filter: str) -> Iterator[Path]:
    """A temporary docx copy; errors about it name the original."""
    program = find_libreoffice()
    if program is None:
        what = Words(
            "Reading .doc and RTF files needs LibreOffice, which is not installed.",
            "讀取 .doc 與 RTF 檔需要 LibreOffice，但這台電腦沒有安裝。",
        )
        remedy = Words("Install it, or save it as .docx.", "請安裝 LibreOffice，或另存為 .docx。")
        raise InputError(what, at(path), remedy)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        source, copy = Path(scratch, "paper"), Path(scratch, "paper.docx")
        shutil.copyfile(path, source)
        # With a profile of its own it does not hand the job to a window that is already open.
        profile = Path(scratch, "profile")
        (profile / "user").mkdir(parents=True)
        (profile / "user" / "registrymodifications.xcu").write_text(_SETTINGS, encoding="utf-8")
        command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless"]
        command += [f"--infilter={input_filter}", "--convert-to", "docx", "--outdir", scratch]
        if not _finishes([*command, str(source)]):
            seconds = limits.CONVERSION_SECONDS
            what = Words(
                f"LibreOffice did not convert it within {seconds} seconds.",
                f"LibreOffice 無法在 {seconds} 秒內完成轉檔。",
            )
            raise InputError(what, at(path), _SAVE_IT)
        if not copy.exists():
            what = Words(
                "LibreOffice could not open it: it may be damaged or have a password.",
                "LibreOffice 無法開啟這個檔案，它可能已損毀或設有密碼。",
            )
            raise InputError(what, at(path), _SAVE_IT)
        with shown_as(copy, path):
            yield copy


def _finishes(command: list[str]) -> bool:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            process.wait(limits.CONVERSION_SECONDS)
        except subprocess.TimeoutExpired:
            return False
        finally:
            if process.poll() is None:
                if sys.platform == "win32":
                    process.kill()
                else:  # the program is a launcher, whose child would live on
                    os.killpg(process.pid, signal.SIGKILL)
    return True
