"""The whole Chinese Wikipedia, from Wikimedia's Parquet files on the Hugging Face hub.

The hub's own client drops a part-downloaded file when it is stopped, and these are up to 600 MB.
"""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from filelock import FileLock

from pipeline import __version__
from pipeline.errors import TextbookQAError
from pipeline.words import Words, verbatim

DATASET = "wikimedia/wikipedia"
SNAPSHOT = "20231101.zh"

_ATTEMPTS = 4
_TIMEOUT_SECONDS = 60
_AGAIN = Words(
    "Run the same command again: it goes on from here. Set HTTPS_PROXY for a proxy, or "
    "HF_ENDPOINT for a mirror.",
    "請再執行一次，會從這裡接續。需要代理伺服器請設定 HTTPS_PROXY，使用鏡像站請設定 HF_ENDPOINT。",
)


@dataclass(frozen=True, slots=True)
class Shard:
    """One of the hub's files, and where it is kept."""

    path: Path
    size: int
    sha256: str

    @property
    def is_here(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size == self.size

    @property
    def partial(self) -> Path:
        """Named by the content, so that two versions of a file are never joined."""
        return self.path.with_name(f".{self.sha256[:16]}.part")

    @property
    def bytes_here(self) -> int:
        if self.is_here:
            return self.size
        return self.partial.stat().st_size if self.partial.exists() else 0


def list_shards(folder: Path) -> list[Shard]:
    with _request(f"api/datasets/{DATASET}/tree/main/{SNAPSHOT}") as reply:
        reply.read()
    try:
        shards = [
            Shard(
                folder / Path(e["path"]).name, int(e["size"]), bytes.fromhex(e["lfs"]["oid"]).hex()
            )
            for e in reply.json()
            if e["path"].endswith(".parquet")
        ]
    except (AttributeError, KeyError, TypeError, ValueError):
        shards = []
    if not shards:
        what = Words("The reply lists no Parquet files.", "回應中沒有列出 Parquet 檔。")
        raise TextbookQAError(what, verbatim(_endpoint()), _AGAIN)
    return shards


def download(shard: Shard, arrived: Callable[[], object]) -> None:
    """The file appears only when it is whole and sound. `arrived` is told of each new block."""
    shard.path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(shard.path.with_name(".download.lock")):
        if shard.is_here:
            return
        failures = 0
        while (before := shard.bytes_here) < shard.size:
            try:
                _download_rest(shard, arrived)
            except TextbookQAError:
                # A poor line may drop often, and still get there.
                failures = 1 if shard.bytes_here > before else failures + 1
                if failures == _ATTEMPTS:
                    raise
                time.sleep(2**failures)
        with shard.partial.open("rb") as file:
            is_sound = hashlib.file_digest(file, "sha256").hexdigest() == shard.sha256
        if not is_sound:
            shard.partial.unlink()
            what = Words("The download fails its checksum.", "下載的檔案檢查碼不符。")
            raise TextbookQAError(what, verbatim(shard.path), _AGAIN)
        shard.partial.replace(shard.path)


def _download_rest(shard: Shard, arrived: Callable[[], object]) -> None:
    address = f"datasets/{DATASET}/resolve/main/{SNAPSHOT}/{shard.path.name}"
    with _request(address, Range=f"bytes={shard.bytes_here}-") as reply:
        # A mirror may ignore the range and send it all.
        mode = "ab" if reply.status_code == httpx.codes.PARTIAL_CONTENT else "wb"
        with shard.partial.open(mode) as file:
            for block in reply.iter_bytes():
                file.write(block)
                arrived()
                if file.tell() > shard.size:
                    return
        if shard.bytes_here < shard.size:
            raise httpx.ReadError("the file was cut short")


@contextmanager
def _request(address: str, **headers: str) -> Iterator[httpx.Response]:
    headers |= {"User-Agent": f"textbook-qa/{__version__}", "Accept-Encoding": "identity"}
    url = f"{_endpoint()}/{address}"
    try:
        with httpx.stream(
            "GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_SECONDS
        ) as reply:
            if not reply.is_success:
                raise httpx.HTTPError(f"HTTP {reply.status_code}")
            yield reply
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        what = Words(f"Wikipedia cannot be downloaded ({error}).", f"無法下載維基百科（{error}）。")
        raise TextbookQAError(what, verbatim(_endpoint()), _AGAIN) from None


def _endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
