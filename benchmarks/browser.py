"""The site in headless Chromium, beside the same jobs in a terminal. It needs Node.js."""

import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import rlkatas
from benchmarks.inputs import print_table

BUILD = Path(__file__).parents[1] / "web" / "build.py"
KATAS = [
    "encode-state",
    "taxi-rules",
    "episode-loop",
    "epsilon-greedy",
    "q-learning",
    "seven-disks",
]
RUNS = [
    ("taxi", "q-learning", {}),
    ("frozen-lake", "sarsa", {"map": "8x8"}),
    ("hanoi", "q-learning", {"disks": 8}),
]
EPISODES = 3000
APPEARS = """(selector) => new Promise((done) => {
  setInterval(() => document.querySelector(selector) && done(), 5);
})"""
WATCH_FOR_FREEZES = """
window.longest = 0;
new PerformanceObserver((list) => {
  for (const task of list.getEntries()) longest = Math.max(longest, task.duration);
}).observe({ type: "longtask" });
"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def browser(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    subprocess.run([sys.executable, BUILD, folder / "site"], check=True, capture_output=True)
    size = sum(file.stat().st_size for file in (folder / "site").rglob("*.*"))
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder / "site"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"http://127.0.0.1:{server.server_port}/"
    with server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(WATCH_FOR_FREEZES)
        editor = _seconds(lambda: page.goto(site) and page.wait_for_selector(".cm-content"))
        python = editor + _seconds(lambda: page.wait_for_selector(".python.ready"))
        rows = [_verdict(page, site, folder, kata) for kata in KATAS]
        rows += [_training(page, site, *run) for run in RUNS]
        print_table("In a browser", ["job", "browser, s", "terminal, s", "ratio"], rows)
        print(f"{size / 1e6:.1f} MB. Editor after {editor:.1f} s, Python after {python:.1f} s.")
        print(f"The page's longest task took {page.evaluate('longest'):.0f} ms.")


def _verdict(page: Any, site: str, folder: Path, kata: str) -> list[str]:
    answer = folder / f"{kata}.py"
    answer.write_text(rlkatas.load_plugins().find("kata", kata).item.text("solution.py"))
    page.goto(f"{site}#/dojo/{kata}")
    page.wait_for_selector(f".eyebrow:has-text('{kata}')")
    page.locator(".cm-content").press("ControlOrMeta+a")
    page.keyboard.insert_text(answer.read_text())
    page.keyboard.press("ControlOrMeta+Enter")
    seconds = _seconds(lambda: page.evaluate(APPEARS, ".verdict"))
    page.wait_for_selector(".pay-off")
    return _row(f"the verdict on `{kata}`", seconds, ["dojo", "check", str(answer), "--json"])


def _training(page: Any, site: str, env: str, agent: str, params: dict[str, object]) -> list[str]:
    given = [f"{name}={value}" for name, value in params.items()]
    query = "&".join([f"env={env}&agent={agent}&episodes={EPISODES}", *(f"e.{p}" for p in given)])
    page.goto(f"{site}#/lab?{query}")
    page.wait_for_selector("main[aria-busy=false] .counts:has-text('0 episodes, 0 steps')")
    page.get_by_label("Speed").press("End")
    page.get_by_role("button", name="Play").click()
    seconds = _seconds(lambda: page.evaluate(APPEARS, ".result"))
    command = ["train", env, agent, f"--episodes={EPISODES}", "--engine=python"]
    return _row(" ".join([agent, "on", env, *given]), seconds, command + [f"-e{p}" for p in given])


def _row(job: str, seconds: float, command: list[str]) -> list[str]:
    whole = [sys.executable, "-m", "rlkatas", *command]
    native = _seconds(lambda: subprocess.run(whole, check=True, capture_output=True))
    return [job, f"{seconds:.2f}", f"{native:.2f}", f"{seconds / native:.1f}"]


def _seconds(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began
