"""The connection to a Dask scheduler, and what its failures mean to a user."""

from __future__ import annotations

import asyncio
import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from pipeline.cluster.calls import sealed
from pipeline.cluster.local import local_cluster
from pipeline.errors import InputError, TextbookQAError
from pipeline.words import Words, verbatim

if TYPE_CHECKING:
    from distributed import Client, Security

R = TypeVar("R")

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_FIRST_WORKER = 30
_SECONDS_WITHOUT_WORKERS = 120
_SECONDS_BETWEEN_COUNTS = 1
_RESUME = Words(
    "Run it again; with an output file, finished answers are kept.",
    "請再執行一次；有指定輸出檔時，已完成的作答都會保留。",
)
_log = logging.getLogger(__name__)


class WorkersDied(Exception):
    """Dask gave a call up, because each worker that held it died."""


class Cluster:
    def __init__(self, client: Client, name: Words) -> None:
        self._client, self._name = client, name
        self._loop = client.sync(_running_loop)
        self._threads, self._counted = 0, -float("inf")

    @property
    def threads(self) -> int:
        """How many calls its workers can make at once. Workers come and go."""
        if monotonic() > self._counted + _SECONDS_BETWEEN_COUNTS:
            with self._naming_failures():
                self._threads = sum(self._client.nthreads().values())
            self._counted = monotonic()
        return self._threads

    def submit(self, call: Callable[[], R], keep: Callable[[R], None]) -> Future[R]:
        """`keep` is given the result as soon as it arrives, on a thread of the connection."""
        with self._naming_failures():
            task = self._client.submit(pickle.loads, sealed(call), pure=False)

        async def fetched() -> R:
            result = await self._client.gather(task, asynchronous=True)
            if isinstance(result, TextbookQAError):
                raise result
            keep(result)
            return result

        return asyncio.run_coroutine_threadsafe(fetched(), self._loop)

    def result(self, future: Future[R]) -> R:
        """Dask itself would wait for ever for a worker."""
        staffed = monotonic()
        while wait([future], _SECONDS_BETWEEN_COUNTS).not_done:
            if self.threads:
                staffed = monotonic()
            elif monotonic() > staffed + _SECONDS_WITHOUT_WORKERS:
                what = Words("The cluster has no workers left.", "叢集已經沒有任何工作程序。")
                raise TextbookQAError(what, self._name, _RESUME)
        with self._naming_failures():
            return future.result()

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker:
            raise WorkersDied from None
        except (CancelledError, ClosedClientError, OSError):
            what = Words("The connection to the scheduler was lost.", "與排程器的連線中斷了。")
            raise TextbookQAError(what, self._name, _RESUME) from None
        except ImportError as error:
            raise InputError(
                Words(f"A worker lacks a module ({error}).", f"有工作程序缺少模組（{error}）。"),
                self._name,
                Words(
                    "Install the same textbook-qa, and any code of your own, on every worker.",
                    "請在每個工作程序上安裝同一版的 textbook-qa，以及您自己的程式。",
                ),
            ) from None


@contextmanager
def cluster_at(address: str) -> Iterator[Cluster]:
    _require_dask()
    name = verbatim(address)
    with _client(address, None, name) as client:
        if not client.nthreads():
            _await_a_worker(client, name)
        yield Cluster(client, name)


@contextmanager
def cluster_here(workers: int | None) -> Iterator[Cluster]:
    """With no number, it has as many workers as suit the cores and the memory."""
    _require_dask()
    name = Words("the local cluster", "本機叢集")
    with local_cluster(workers) as entrance, _client(*entrance(), name) as client:
        yield Cluster(client, name)


async def _running_loop() -> asyncio.AbstractEventLoop:
    return asyncio.get_running_loop()


def _require_dask() -> None:
    if find_spec("distributed") is None:
        raise InputError(
            Words("A cluster needs Dask, which is not installed.", "叢集需要 Dask，但尚未安裝。"),
            remedy=Words(
                'Install it in the project folder with: pip install ".[cluster]"',
                '請在專案資料夾執行 pip install ".[cluster]" 安裝。',
            ),
        )


@contextmanager
def _client(address: str, security: Security | None, name: Words) -> Iterator[Client]:
    from distributed import Client

    with ExitStack() as stack:
        # It would log, at length, each failure that we report ourselves.
        theirs = logging.getLogger("distributed.client"), logging.getLogger("distributed")
        for logger in theirs:
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        try:
            client = Client(
                address, timeout=_SECONDS_TO_CONNECT, security=security, set_as_default=False
            )
        except Exception as error:  # What is not a scheduler fails in many ways.
            raise _unreachable(name, error) from None
        stack.callback(client.close)
        yield client


def _unreachable(name: Words, error: BaseException) -> InputError:
    # Dask keeps only its last try's failure, which has no words if the deadline cut that try short.
    told = str(error.__cause__ or "") or str(error) or type(error).__name__
    cause = told.partition("\n")[0].rpartition(">: ")[2]
    return InputError(
        Words(f"No Dask scheduler answers ({cause}).", f"連不上 Dask 排程器（{cause}）。"),
        name,
        Words(
            "Give the address that the scheduler printed when it started, not its dashboard's.",
            "請提供排程器啟動時顯示的位址，而不是儀表板的網址。",
            ("cluster",),
        ),
    )


def _await_a_worker(client: Client, name: Words) -> None:
    seconds = _SECONDS_FOR_A_FIRST_WORKER
    _log.info(
        Words(f"Waiting up to {seconds} s for a worker.", f"正在等待工作程序，最多 {seconds} 秒。")
    )
    try:
        client.wait_for_workers(1, timeout=seconds)
    except TimeoutError:
        raise InputError(
            Words("The scheduler has no workers.", "排程器沒有任何工作程序。"),
            name,
            Words(f"Start some with: dask worker {name}", f"請執行 dask worker {name} 啟動。"),
        ) from None
