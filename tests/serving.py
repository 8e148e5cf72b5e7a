"""A real `kalamos serve`, for the tests of the API and the page."""

import os
import re
import signal
import subprocess
import sys
import time

import httpx

MAIN = [sys.executable, "-c", "from kalamos.cli.main import main; main()"]


class Server:
    def __init__(self, home, port=0):
        self.home, self.log = home, home / "server.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*MAIN, "serve", "--no-browser", "--port", str(port)],
                env=os.environ | {"KALAMOS_HOME": str(home)},
                stdout=log,
                stderr=log,
            )
        while not (found := re.search(r"http://127\.0\.0\.1:(\d+)", self.said)):
            assert self.process.poll() is None, self.said
            time.sleep(0.05)
        self.url, self.port = found[0], int(found[1])
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    @property
    def said(self):
        return self.log.read_text(encoding="utf-8")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.client.close()
        self.process.send_signal(signal.SIGTERM)
        self.process.wait(30)
