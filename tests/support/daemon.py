"""A real kernelgated on loopback. Every API reply is held against the daemon's own OpenAPI description."""
import contextlib
import http.client
import json
import re
import signal
import subprocess
import time
import urllib.parse
from dataclasses import dataclass
from pathlib import Path

import jsonschema
from support import BUILD, tar_of

API = "/api/v1"
ADMIN = object()


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


def closed(schema):
    """The published schemas allow later additions; here a member that they do not name is a fault."""
    if "properties" in schema and schema.get("type") == "object":
        schema.setdefault("additionalProperties", False)
    return schema


def kernelgated(*arguments):
    """Runs a subcommand, or a daemon that is expected not to start."""
    done = subprocess.run([BUILD / "kernelgated", *map(str, arguments)], capture_output=True, text=True, timeout=60)
    assert "Sanitizer" not in done.stderr, done.stderr
    return done


class Daemon:
    """Query parameters are keyword arguments: build_url= sends build-url=, and from_= sends from=."""

    def __init__(self, data_dir, *flags, validate=True, launcher=(), build=BUILD):
        self.data_dir, self.flags, self.validate, self.launcher = Path(data_dir), [*map(str, flags)], validate, launcher
        self.program = build / "kernelgated"
        self.log_file = self.data_dir.with_suffix(".log")
        self.port, self.process, self.openapi = 0, None, None
        self.start()

    def start(self):
        """Starts it; after stop or kill, on the same port and data."""
        command = [*self.launcher, self.program, "--listen", f"127.0.0.1:{self.port}", "--data-dir", self.data_dir]
        with open(self.log_file, "a") as log:
            self.process = subprocess.Popen([*command, *self.flags], stdout=subprocess.PIPE, stderr=log, text=True)
        with self.process.stdout as output:
            line = output.readline()
        assert line.startswith("listening on "), self.log
        self.url = line.split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])
        self.token = (self.data_dir / "admin.token").read_text().strip()

    def stop(self):
        """SIGTERM; it must end cleanly, and no sanitizer may have spoken."""
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM)
        try:
            status = self.process.wait(timeout=60)
        finally:
            self.process.kill()
        assert status in (0, -signal.SIGKILL) and not re.search("Sanitizer|runtime error", self.log), self.log[-5000:]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def create_token(self, role, project=None, name=None, more_flags=()):
        flags = ["--name", name or f"{role}-{project}", "--role", role, *(["--project", project] if project else [])]
        done = kernelgated("token", "create", "--data-dir", self.data_dir, *flags, *more_flags)
        assert done.returncode == 0, done.stderr
        return done.stdout.removesuffix("\n")

    def sign_in(self, token=None):
        """The headers of a browser that has signed in, by default as the admin."""
        reply = self.request("POST", "/sign-in", f"token={token or self.token}", token=None)
        assert reply.status == 303, reply.text
        return {"Cookie": reply.headers["Set-Cookie"].split(";")[0]}

    def worker_pid(self):
        """Waits until a worker has started."""
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            with contextlib.suppress(OSError):  # a thread or a child has just ended
                for children in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
                    for pid in children.read_text().split():
                        if Path(f"/proc/{pid}/cmdline").read_bytes().startswith(b"kernelgated\0worker\0"):
                            return int(pid)
        raise AssertionError("no worker started")

    @property
    def log(self):
        return self.log_file.read_text(errors="replace")

    def request(self, method, path_, body=None, *, headers=None, token=ADMIN, **query):
        """A dict is sent as JSON. token=None sends none."""
        headers = dict(headers or {})
        if token:
            headers["Authorization"] = f"Bearer {self.token if token is ADMIN else token}"
        pairs = {name.rstrip("_").replace("_", "-"): value for name, value in query.items() if value is not None}
        pairs = {name: str(value).lower() if isinstance(value, bool) else value for name, value in pairs.items()}
        validates = self.validate and path_ != f"{API}/openapi.json" and self.describe()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            target = path_ + ("?" + urllib.parse.urlencode(pairs) if pairs else "")
            connection.request(method, target, json.dumps(body) if isinstance(body, dict) else body, headers)
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        finally:
            connection.close()
        if validates:
            self.hold_against_description(method, path_.split("?")[0], reply, pairs.get("format", "json"))
        return reply

    def api(self, method, path_, body=None, *, expect=None, **query):
        """The JSON of a request below /api/v1, which must succeed or else have the status `expect`."""
        reply = self.request(method, API + path_, body, **query)
        assert reply.status == expect if expect else reply.status < 300, f"{reply.status} {reply.text[:2000]}"
        return reply.json if reply.body else None

    def get(self, path_, **query):
        return self.api("GET", path_, **query)

    def items(self, path_, **query):
        """Every item of a list, over all its pages."""
        page = self.get(path_, **query)
        items = page["items"]
        while page["next"]:
            page = self.get(path_, **query, cursor=page["next"])
            items += page["items"]
        return items

    def submit(self, source=None, **query):
        """The run for a folder, {path: content} or ready bytes; with none of them, for `path=`."""
        return self.api("POST", "/runs", source if source is None or isinstance(source, bytes) else tar_of(source), **query)

    def describe(self):
        self.openapi = self.openapi or json.loads(self.request("GET", f"{API}/openapi.json").body, object_hook=closed)
        return self.openapi

    def operation_of(self, method, path):
        for name, item in self.describe()["paths"].items():
            if re.fullmatch(re.sub(r"\{\w+\}", ".+", name.replace("{id}", "[0-9]+")), path):
                return item.get(method.lower())
        return None

    def hold_against_description(self, method, path, reply, format_name):
        operation = self.operation_of(method, path)
        if not operation:
            assert not path.startswith(API) or reply.status in (404, 405) or method == "HEAD", f"{method} {path} is undescribed"
            return
        described = operation["responses"].get(str(reply.status)) or operation["responses"].get(f"{reply.status // 100}XX")
        assert described, f"{method} {path} has no reply {reply.status}"
        content = (self.openapi["components"]["responses"]["Problem"] if "$ref" in described else described)["content"]
        media_type = reply.headers.get_content_type()
        if not reply.body or (format_name != "json" and "*/*" in content):
            return
        assert media_type in content, f"{method} {path} does not answer {media_type}"
        if "schema" in content[media_type]:
            schema = content[media_type]["schema"] | {"components": self.openapi["components"]}
            jsonschema.Draft202012Validator(schema).validate(reply.json)
