"""The console in headless Chromium, as its tests use it."""

import json
import shutil
import time

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from local_server import PATIENCE_S, eventually

# It may resolve no name, so nothing leaves this machine. Its sandbox cannot start in a container.
BROWSER_FLAGS = (
    "--headless=new",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1440,1000",
)


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in BROWSER_FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def expect(read, wanted):
    """Waits until `read` gives what is wanted."""
    deadline = time.monotonic() + PATIENCE_S
    while (found := read()) != wanted:
        assert time.monotonic() < deadline, f"{found!r} != {wanted!r}"
        time.sleep(0.02)


class Page:
    def __init__(self, browser, server):
        self.browser = browser
        self.server = server
        self.open()

    def open(self):
        self.browser.get(f"{self.server.url}/console")
        self.expect_texts("#connection", ["Connected"])

    def find(self, selector):
        return eventually(lambda: self.browser.find_elements(By.CSS_SELECTOR, selector))[0]

    def click(self, selector):
        eventually(self.find(selector).is_displayed)
        self.find(selector).click()

    def each(self, selector, expression):
        """The value of a JavaScript expression for each `node`."""
        script = f"return [...document.querySelectorAll(arguments[0])].map((node) => {expression})"
        return self.browser.execute_script(script, selector)

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def expect_texts(self, selector, wanted):
        expect(lambda: self.texts(selector), wanted)

    def rows(self):
        """Of the last result."""
        cells = "[...node.cells].map((cell) => cell.textContent)"
        return self.each(".card:last-child tbody tr", cells)

    def windows(self):
        """Each bar's description, in parts."""
        return [label.split(" · ") for label in self.each("#chart .window", "node.ariaLabel")]

    def paste(self, sql):
        script = "arguments[0].select(); document.execCommand('insertText', false, arguments[1])"
        self.browser.execute_script(f"arguments[0].focus(); {script}", self.find("#sql"), sql)

    def press_run(self):
        self.find("#sql").send_keys(Keys.CONTROL, Keys.ENTER)
        eventually(lambda: self.each("#run", "node.ariaDisabled") == [None])

    def run(self, sql):
        self.paste(sql)
        self.press_run()

    def take_requests(self):
        """The URLs asked for since the last call."""
        events = (json.loads(e["message"])["message"] for e in self.browser.get_log("performance"))
        sent = (event for event in events if event["method"] == "Network.requestWillBeSent")
        return [event["params"]["request"]["url"] for event in sent]

    def take_errors(self):
        """Exceptions and breaches of the policy. A request that fails is not one."""
        entries = self.browser.get_log("browser")
        return [entry["message"] for entry in entries if entry["source"] != "network"]
