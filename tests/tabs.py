"""A tab of Chromium or of Firefox, with the same real clicks and keys in both."""

import json
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from socketserver import BaseRequestHandler, TCPServer

_READY = 'document.querySelector("#explorer:not([aria-busy])") !== null'
_PATIENCE = 60


def _once(condition):
    deadline = time.monotonic() + _PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "the browser did not get ready"
        time.sleep(0.02)
    return found


class Tab:
    """Each browser gives `go`, `value`, `click`, `type` and `enter`. Parts are CSS selectors."""

    def open(self, address):
        self.go("about:blank")
        self.go(address)
        _once(lambda: self.value(_READY))

    def each(self, parts, expression):
        found = f"[...document.querySelectorAll({json.dumps(parts)})]"
        return self.value(f"{found}.map((part) => {expression})")

    def texts(self, parts):
        return self.each(parts, "part.textContent")

    def rows(self, table):
        return self.each(f"{table} tbody tr", "[...part.cells].map((cell) => cell.textContent)")

    def has_focus(self, part):
        return self.each(part, "part === document.activeElement") == [True]


class ChromiumTab(Tab):
    def __init__(self, page):
        self.go, self.value, self.click, self._page = page.goto, page.evaluate, page.click, page

    def type(self, part, text):
        """Over what the field holds, key by key."""
        self._page.locator(part).select_text()
        self._page.keyboard.type(text)

    def enter(self, part):
        self._page.press(part, "Enter")


class FirefoxTab(Tab):
    """Playwright cannot drive a stock Firefox, so this speaks Firefox's own Marionette."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._send("NewSession")
        self._send("SetWindowRect", width=1280, height=900)

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))

    def _send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value")

    def _find(self, part):
        self.each(part, "part.scrollIntoView({block: 'center'})")
        (element,) = self._send("FindElement", using="css selector", value=part).values()
        return element

    def go(self, address):
        self._send("Navigate", url=address)

    def value(self, expression):
        return self._send("ExecuteScript", script=f"return {expression}", args=[])

    def click(self, part):
        self._send("ElementClick", id=self._find(part))

    def type(self, part, text):
        self.each(part, "(part.focus(), part.select())")
        self._send("ElementSendKeys", id=self._find(part), text=text)

    def enter(self, part):
        self._send("ElementSendKeys", id=self._find(part), text="\ue007")


@contextmanager
def _dead_end():
    """Settings for a proxy that hangs up, so that whatever Firefox asks for goes no further."""
    with TCPServer(("127.0.0.1", 0), BaseRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        settings = {"network.proxy.type": 1, "network.proxy.failover_direct": False}
        settings |= {"network.proxy.allow_bypass": False, "network.dns.disabled": True}
        for scheme in ("http", "ssl"):
            settings[f"network.proxy.{scheme}"] = "127.0.0.1"
            settings[f"network.proxy.{scheme}_port"] = server.server_address[1]
        yield settings
        server.shutdown()


@contextmanager
def firefox_tab(program, profile):
    with _dead_end() as settings:
        settings["marionette.port"] = 0
        lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in settings.items())
        (profile / "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--no-remote", "--marionette", "--profile", profile]
        with subprocess.Popen(command, env={"HOME": str(profile)}) as firefox:
            try:
                chosen = profile / "MarionetteActivePort"
                port = int(_once(lambda: chosen.exists() and chosen.read_text()))
                with (
                    socket.create_connection(("127.0.0.1", port), _PATIENCE) as connection,
                    connection.makefile("rwb") as stream,
                ):
                    yield FirefoxTab(stream)
            finally:
                firefox.terminate()
