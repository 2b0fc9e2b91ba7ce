"""Remakes the manual's picture of the page: `python -m tests.web.picture docs/page.png`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.web.browser import chromium
from tests.web.servers import ended, serving

if __name__ == "__main__":
    with (
        TemporaryDirectory() as scratch,
        serving(Path(scratch, "page"), reader="bert") as client,
        chromium(Path(scratch)) as page,
    ):
        ended(client, client.post("/api/work/demo"))
        [exam] = client.get("/api/work").json()["exams"]
        client.post(f"/api/work/{exam['id']}/results/answers", timeout=None).raise_for_status()
        page.visit(client)
        page.wait_for(".card")
        page.click(".review .tick")
        page.run("scrollTo(0, 0); document.documentElement.style.overflow = 'hidden'")
        bottom = page.run("return document.querySelector('.card').getBoundingClientRect().bottom")
        with page.sized(1200, round(bottom) + 10):
            page.driver.save_screenshot(sys.argv[1])
