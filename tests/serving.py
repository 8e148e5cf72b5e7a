"""A real `kalamos serve`, for the tests of the API and the page."""

import json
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


class Project:
    def __init__(self, client, content, **work):
        self.client, self.key = client, client.post("/page/projects", content=content).json()
        self.record = client.get(f"/page/projects/{self.key}").json()["project"]
        self.work = self.record["work"]
        self.work |= work

    def events(self, task, **options):
        response = self.client.post(f"/page/{task}", json={"work": self.work, "options": options})
        assert response.status_code == 200, response.text
        return [json.loads(line) for line in response.text.split("\n") if line]

    def ask(self, task, **options):
        last = self.events(task, **options)[-1]
        return last.get("result", last) if isinstance(last, dict) else last

    def gaps(self, *numbers, **options):
        return [each["gap"] for each in self.events("restore", gaps=numbers, **options) if "gap" in each]

    def exported(self, to):
        return self.ask("export", to=to, title="text")["text"]

    def sentences(self):
        return [sentence for each in self.events("annotate") for sentence in each.get("sentences", [])]

    def edit(self, text):
        name = self.client.post(f"/page/projects/{self.key}/texts", content=text).json()
        changed = self.ask("change", text=name)
        self.work = changed["work"]
        return changed["dropped"]


def fill(text, **more):
    return {"fill": {"text": text, "probability": 0.9, **more}}
