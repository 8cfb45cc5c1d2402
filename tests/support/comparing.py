"""The three ways to hold a change against its base, which must agree."""
import json
import os
from pathlib import Path
from typing import Any

from support import check, kernelgate
from support.daemon import Daemon

WAYS = ["check", "submit", "daemon"]


def compare(way: str, daemon: Daemon, base: Path, change: Path, format_name: str = "json") -> tuple[int, Any]:
    """The exit status and the report of `change` under --gate new."""
    variables = {"PATH": os.environ["PATH"], "KERNELGATE_SERVER": daemon.url, "KERNELGATE_TOKEN": daemon.token}
    labels = ["--project=p", "--suite=s"]
    if way == "daemon":
        kernelgate("submit", "auto", base, *labels, "--branch=main", env=variables)
        flags = ["submit", *labels, "--branch=pr/1", "--base=main"]
    else:
        saved = base.with_name("base.json")
        saved.write_text(json.dumps(check("auto", base)))
        flags = [way, "--baseline", saved, *(labels if way == "submit" else [])]
    done = kernelgate(flags[0], "auto", change, *flags[1:], "--gate=new", f"--format={format_name}", env=variables)
    return done.returncode, json.loads(done.stdout) if format_name == "json" else done.stdout


def new_findings(report: Any) -> list[tuple[str, str, str]]:
    return [(finding["rule"], finding["path"], finding["subject"]) for finding in report["findings"] if finding["new"]]
