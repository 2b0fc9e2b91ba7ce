"""A stand-in for the MediaWiki API. Its replies have the shapes of recorded ones."""

import httpx

from pipeline.corpus.wikipedia.online import WikipediaClient
from pipeline.text.folding import fold

PAGES = {
    "浊水溪": (11, {"zh-tw": "濁水溪是臺灣最長的河。", "zh-cn": "浊水溪是台湾最长的河。"}),
    "玉山": (12, {"zh-tw": "玉山最高。\n\n\n== 地質 ==\n多板岩。\n\n\n== 參考資料 ==\n某書"}),
}
REDIRECTS = {"新高山": "玉山"}


class StandIn:
    def __init__(self):
        self.requests = []
        self.sleeps = []
        self.failures = {}
        """A reply or an exception, by the number of the request from 0."""

    def client(self, variant, cache, **options):
        transport = httpx.MockTransport(self._reply)
        return WikipediaClient(
            variant, cache, transport=transport, sleep=self.sleeps.append, **options
        )

    def _reply(self, request):
        failure = self.failures.get(len(self.requests))
        self.requests.append(request)
        if isinstance(failure, Exception):
            raise failure
        return failure or httpx.Response(
            200, json={"batchcomplete": "", "query": self._query(request.url.params)}
        )

    def _query(self, asked):
        if asked.get("list") == "search":
            found = [
                {"ns": 0, "title": title, "pageid": page_id}
                for title, (page_id, _) in PAGES.items()
                if fold(asked["srsearch"]) in title
            ]
            return {"searchinfo": {"totalhits": len(found)}, "search": found}
        title = fold(asked["titles"]) if "converttitles" in asked else asked["titles"]
        title = REDIRECTS.get(title, title) if "redirects" in asked else title
        if title not in PAGES:
            return {"pages": {"-1": {"ns": 0, "title": title, "missing": ""}}}
        page_id, texts = PAGES[title]
        page = {"pageid": page_id, "ns": 0, "title": title, "extract": texts[asked["variant"]]}
        return {"pages": {str(page_id): page}}


def api_error(code):
    return httpx.Response(200, json={"error": {"code": code, "info": "Something is wrong."}})
