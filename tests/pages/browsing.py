"""Helpers for tests in Chromium."""

from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.serving import PATIENCE

PHONE = {"width": 390, "height": 760}
FULL_HD = {"width": 1920, "height": 1080}
MARKUP = '<img src=x onerror=alert(1)></script><b>bold</b> &amp; "$&"'

expect.set_options(timeout=PATIENCE * 1000)


class Visits:
    def __init__(self, browser):
        self.faults = []
        self._browser, self._contexts = browser, []

    def open(self, daemon, path, locale="en", viewport=PHONE, frozen=False):
        """A `frozen` page's timers run only when the test calls `page.clock.run_for`."""
        context = self._browser.new_context(locale=locale, viewport=viewport)
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: "Content Security" in message.text and self.faults.append(message.text))
        page.on("request", lambda sent: urlsplit(sent.url).port != daemon.port and self.faults.append(sent.url))
        if frozen:
            page.clock.install(time=0)
            page.clock.pause_at(10_000)
        page.goto(daemon.url + path)
        return page

    def close(self):
        for context in self._contexts:
            context.close()


def connected(page):
    expect(page.locator("#status")).to_have_attribute("data-state", "open")
    return page


def violations(page):
    found = Axe().run(page).response["violations"]
    return [(rule["id"], node["html"], node["failureSummary"]) for rule in found for node in rule["nodes"]]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
