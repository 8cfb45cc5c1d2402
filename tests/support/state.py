"""Reading a project's state wherever it is shown, and receiving webhooks."""
import json
import re
import threading
import time
import urllib.parse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.operating import eventually, metrics
from support.pages import page


def badge(daemon, project="default", **query):
    reply = daemon.request("GET", f"/badge/{urllib.parse.quote(project)}.svg", **query)
    return reply.text.split("kernelgate: ")[1].split("<")[0]


def state(daemon, project="default"):
    """The one value that the overview, the badge, /projects and /metrics must agree on."""
    [listed] = [item["state"] or "no runs" for item in daemon.items("/projects") if item["name"] == project]
    gauges = metrics(daemon)
    raised = [name for name in ("passing", "error", "failing")
              if gauges[f'kernelgate_project_state{{project="{project}",state="{name}"}}']]
    shown = re.search(r"</h2><span class='note'>[^<]*</span><span[^>]*>([^<]*)", page(daemon, "/", project=project).source)[1]
    assert [badge(daemon, project), shown.lower(), *(raised or ["no runs"])] == [listed] * 3
    return listed


class Receiver(ThreadingHTTPServer):
    """A webhook on loopback. It answers with `status`, and with None it hangs until it is given one.
    `tries` has the time of each request."""

    SECRET = "T0SECRET"

    def __init__(self, status=200, retry_after=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hooks/{self.SECRET}?key=1"
        self.status, self.retry_after, self.tries, self.events, self.read = status, retry_after, [], [], 0
        threading.Thread(target=self.serve_forever, args=[0.02]).start()

    def __exit__(self, *_):
        self.status = 500
        self.shutdown()
        self.server_close()

    def take(self, count):
        """The events that have not been read yet, once there are that many."""
        eventually(lambda: len(self.events) >= self.read + count)
        news, self.read = self.events[self.read:], len(self.events)
        return news


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        assert self.path.endswith("?key=1") and self.headers["Content-Type"] == "application/json"
        event, status = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server.status
        self.server.tries.append(time.time())
        if not status:
            eventually(lambda: self.server.status)
            return
        if status == 200:
            self.server.events.append(event)
        self.send_response(status)
        self.send_header("Location", self.server.url)
        if status != 200 and self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()

    def log_message(self, *_):
        pass
