"""What the browser tests do to a page."""

import subprocess
import sys

import rlkatas
from support import ROOT


def build(out, *options):
    command = [sys.executable, ROOT / "web" / "build.py", out, *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def solution(kata, old="", new=""):
    source = rlkatas.load_plugins().find("kata", kata).item.text("solution.py")
    assert old in source
    return source.replace(old, new, 1)


class Visitor:
    def __init__(self, page, site):
        self.page, self.site = page, site

    def another_tab(self):
        return Visitor(self.page.context.new_page(), self.site)

    def open_kata(self, name):
        self.page.goto(f"{self.site}#/dojo/{name}")
        self.sees(".eyebrow", name)

    def open_lab(self, query):
        self.page.goto(f"{self.site}#/lab?{query}")

    def sees(self, selector, text):
        from playwright.sync_api import expect

        expect(self.page.locator(selector).first).to_contain_text(text)

    def press(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()

    def write(self, code):
        self.page.locator(".cm-content").focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def check(self, code):
        """The status of the verdict on this code."""
        self.write(code)
        self.page.keyboard.press("ControlOrMeta+Enter")
        verdict = self.page.locator(".verdict:not([data-status=outdated])")
        return verdict.get_attribute("data-status")

    def play_to_the_end(self):
        self.page.get_by_label("Speed").press("End")
        self.press("Play")
        self.page.locator(".result").wait_for()

    def export(self, path):
        with self.page.expect_download() as download:
            self.press("Export")
        download.value.save_as(path)

    def bring(self, path):
        self.press("Import")
        self.page.get_by_label("folder" if path.is_dir() else "zip").set_input_files(path)

    def tab_to(self, text):
        for _ in range(90):
            self.page.keyboard.press("Tab")
            named = "document.activeElement.ariaLabel ?? document.activeElement.textContent"
            if text in self.page.evaluate(named)[:60]:
                return
        raise AssertionError(f"Tab never reaches {text}")
