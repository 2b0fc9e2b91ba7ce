"""Headless Chromium, and the few gestures that the page needs."""

import os
import shutil
from contextlib import contextmanager, suppress

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1200,1000",
)


class Browser:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def visit(self, client, language="en"):
        self.driver.get(str(client.base_url))
        self.errors()
        self.click(f"label:has([value={language}])")
        self.wait_for("main")

    def reload(self):
        self.driver.refresh()
        self.wait_for("main")

    def until(self, condition):
        wait = WebDriverWait(self.driver, 60, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def texts(self, selector):
        """Of the elements that can be seen."""
        return self.run(
            """return [...document.querySelectorAll(arguments[0])]
                .filter((node) => node.checkVisibility())
                .map((node) => node.innerText.trim())
                .filter(Boolean);""",
            selector,
        )

    def wait_for(self, selector):
        return self.until(lambda: self.texts(selector))

    def expect(self, selector, texts):
        with suppress(TimeoutException):
            self.until(lambda: self.texts(selector) == texts)
        assert (shown := self.texts(selector)) == texts, shown

    def click(self, selector):
        """The page may redraw at any moment, so the element is found again until it is clicked."""

        def clicked():
            element = self.run(
                """const node = document.querySelector(arguments[0]);
                const control = node?.closest("select") ?? node;
                if (!control?.checkVisibility() || control.closest(":disabled")) return null;
                control.scrollIntoView({ block: "center" });
                return node;""",
                selector,
            )
            if element:
                element.click()
            return element

        self.until(clicked)

    def unfold(self, selector):
        if not self.find(selector).get_property("open"):
            self.click(f"{selector} > summary")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def type(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def choose(self, selector, *paths):
        self.until(self.find(selector).is_enabled)
        self.find(selector).send_keys("\n".join(map(str, paths)))

    def drop(self, selector, files):
        self.until(self.find(f"{selector} input").is_enabled)
        self.run(
            """const dataTransfer = new DataTransfer();
            for (const [name, text] of arguments[1]) dataTransfer.items.add(new File([text], name));
            arguments[0].dispatchEvent(new DragEvent("drop", { dataTransfer }));""",
            self.find(selector),
            list(files.items()),
        )

    def download(self, kind, name):
        path = self.downloads / f"{name}.{kind}"
        path.unlink(missing_ok=True)
        self.click(f"[data-kind={kind}]")
        self.until(path.exists)
        return path

    @contextmanager
    def sized(self, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        try:
            yield
        finally:
            self.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def errors(self):
        return [e["message"] for e in self.driver.get_log("browser") if e["level"] == "SEVERE"]


@contextmanager
def chromium(folder):
    binary = shutil.which("chromium") or shutil.which("chromium-browser")
    driver_path = shutil.which("chromedriver")
    if not (binary and driver_path):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs chromium and chromedriver on PATH: apt install chromium chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in (*FLAGS, *as_root, f"--user-data-dir={folder / 'profile'}"):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(folder)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver_path)) as driver:
        yield Browser(driver, folder)
