"""Serves the site on this machine, and drives it in Chromium. Like the window tests, it waits for states and not for times."""

import functools
import http.server
import json
import pathlib
import shutil
import threading
import time
import unittest

from playwright.sync_api import sync_playwright

ROOT = pathlib.Path(__file__).resolve().parents[2]
SCREENSHOTS = ROOT / "target/web-screenshots"

# Software rendering is slow.
PATIENCE_SECONDS = 240

SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class BrowserTest(unittest.TestCase):
    """Each test has a new browser, and fails if the page logs an error or asks for anything but its own files."""

    def setUp(self):
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=ROOT / "target"))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.origin = f"http://127.0.0.1:{server.server_port}"
        self.playwright = sync_playwright().start()
        self.addCleanup(self.playwright.stop)
        self.faults = []

    def tearDown(self):
        self.assertEqual(self.faults, [])

    def launch(self, flags=SOFTWARE_WEBGL, **options):
        browser = self.playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        self.addCleanup(browser.close)
        options = {"viewport": {"width": 1100, "height": 680}, "permissions": ["clipboard-read", "clipboard-write"], **options}
        context = browser.new_context(**options)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.add_init_script("window.wayglassState = null")
        self.page = context.new_page()
        self.page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self.check_request)

    def check_request(self, request):
        if request.method != "GET" or not request.url.removeprefix("blob:").startswith(self.origin):
            self.faults.append(f"{request.method} {request.url}")

    def visit(self, fragment=""):
        self.page.goto("about:blank")
        self.page.goto(f"{self.origin}/site/#{fragment}")
        self.wait_for("the bake", lambda state: state["remedies"] is not None)
        return self.frames(4)

    def state(self):
        return json.loads(self.page.evaluate("window.wayglassState") or "null")

    def wait_for(self, what, is_reached):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not ((state := self.state()) and is_reached(state)):
            self.assertEqual(self.faults, [])
            self.assertLess(time.monotonic(), deadline, f"gave up waiting for {what}: {state}")
            self.page.wait_for_timeout(30)
        return state

    def frames(self, count):
        target = self.state()["frame"] + count
        return self.wait_for("more frames", lambda state: state["frame"] >= target)

    def control(self, name):
        return self.wait_for(name, lambda state: name in state["controls"])["controls"][name]

    def click(self, target):
        """The target is a control's name, or a pixel."""
        self.page.mouse.move(*(self.control(target) if isinstance(target, str) else target))
        self.frames(2)
        self.page.mouse.down()
        self.page.mouse.up()
        return self.frames(3)

    def download(self, control):
        with self.page.expect_download() as download:
            self.click(control)
        return download.value.suggested_filename, pathlib.Path(download.value.path()).read_bytes()

    def drop(self, files):
        """Drops files on the page, given their names and contents."""
        script = """files => {
            const dataTransfer = new DataTransfer();
            files.forEach(([name, bytes]) => dataTransfer.items.add(new File([new Uint8Array(bytes)], name)));
            document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }"""
        self.page.evaluate(script, [[name, list(contents)] for name, contents in files.items()])

    def screenshot(self, name):
        self.page.screenshot(path=SCREENSHOTS / f"{name}.png")
