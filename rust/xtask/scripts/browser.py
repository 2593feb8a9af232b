"""browser.py INDEX_HTML [ARGUMENT...]: plays a web export in Chromium, as if it were a program.

The game gets the arguments, its log goes to the standard output, and its exit code is this one's.
The browser's profile is in $XDG_DATA_HOME. browser.js is the page's side of this.
"""

import http.server
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import zlib
from pathlib import Path

from playwright.sync_api import sync_playwright

PAGE = Path(sys.argv[1])
HOME = Path(os.environ["XDG_DATA_HOME"])
# The files with which a second game starts, and into which it puts those that it ends with.
HANDOVER = os.environ.get("WSRF_HANDOVER")
BLOCKED = 2


class Handler(http.server.SimpleHTTPRequestHandler):
    def __init__(self, *arguments):
        super().__init__(*arguments, directory=PAGE.parent)

    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.path != f"/{PAGE.name}":
            return super().do_GET()
        self.answer("text/html", PAGE.read_text().replace("new Engine(", "host.makeEngine("))

    def do_POST(self):
        """Runs a second game for a test, which waits for the answer."""
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with tempfile.TemporaryDirectory(dir=HOME) as folder:
            handover = Path(folder, "files.json")
            handover.write_text(json.dumps(request["files"]))
            child = subprocess.run(
                [sys.executable, __file__, PAGE, *request["args"]],
                env={**os.environ, "XDG_DATA_HOME": folder, "WSRF_HANDOVER": str(handover)},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            files = json.loads(handover.read_text())
        result = {"exit_code": child.returncode, "output": child.stdout, "files": files}
        self.answer("application/json", json.dumps(result))

    def answer(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())


def serve():
    """The port is part of a site's name, so the runs that share a profile must share it too."""
    first = 20000 + zlib.crc32(bytes(HOME)) % 10000
    for port in range(first, first + 100):
        try:
            server = http.server.ThreadingHTTPServer(("127.0.0.1", port), Handler)
        except OSError:
            continue
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{port}"
    sys.exit(f"No port from {first} on is free.")


def forbid_site_data(profile):
    """Does what the player's choice in Chromium's settings does."""
    settings = {"profile": {"default_content_setting_values": {"cookies": BLOCKED}}}
    (profile / "Default").mkdir(parents=True, exist_ok=True)
    (profile / "Default/Preferences").write_text(json.dumps(settings))


def visit(playwright, site, arguments, forbids_data=False):
    """Opens the browser, and returns the last wish of the page once the browser is closed again."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        sys.exit("The web tests need Chromium on the PATH. On Debian: apt-get install chromium")
    if forbids_data:
        forbid_site_data(HOME / "profile")
    browser = playwright.chromium.launch_persistent_context(
        HOME / "profile",
        executable_path=chromium,
        args=["--autoplay-policy=no-user-gesture-required", "--disable-quic"],
        timeout=0,
    )
    page, wishes = browser.pages[0], []

    def fail(cause):
        print(f"Program crashed: {cause}", flush=True)
        wishes.append({"exit_code": 134})

    def set_quota(size):
        options = {"origin": site, "quotaSize": size}
        browser.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", options)

    page.on("console", lambda message: print(message.text, flush=True))
    page.on("pageerror", lambda error: fail(error.stack or error.message))
    page.on("crash", lambda _: fail("the page is gone"))
    page.expose_function("hostWish", lambda wish: wishes.append(wish))
    page.expose_function("hostSetQuota", set_quota)
    start = {"args": arguments, "files": json.loads(Path(HANDOVER).read_text()) if HANDOVER else None}
    source = Path(__file__).with_suffix(".js").read_text()
    page.add_init_script(f"const START = {json.dumps(start)};\n{source}")
    page.goto(f"{site}/{PAGE.name}", wait_until="commit", timeout=0)
    while not wishes:
        page.wait_for_timeout(20)
    browser.close()
    return wishes[0]


def main():
    site = serve()
    with sync_playwright() as playwright:
        wish = {"arguments": sys.argv[2:]}
        while "exit_code" not in wish:
            wish = visit(playwright, site, **wish)
    if HANDOVER and "files" in wish:
        Path(HANDOVER).write_text(json.dumps(wish["files"]))
    sys.exit(wish["exit_code"])


main()
