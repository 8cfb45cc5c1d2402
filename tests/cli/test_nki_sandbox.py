"""imports=execute, and that nothing else runs a dataset's code."""
import functools
import os
import socket
import subprocess
import sys

import pytest
from support import check, write_files
from support.nki import FAMILY, dataset, found, writing_inputs

INPUTS = f"{FAMILY}/inputs.py"


@functools.cache
def has_namespaces():
    command = ["bwrap", "--unshare-all", "--unshare-user", "--disable-userns", "--ro-bind", "/", "/", "true"]
    return subprocess.run(command, capture_output=True).returncode == 0


def execute(top, inputs, **options):
    if "env" not in options and not has_namespaces():
        pytest.skip("bubblewrap cannot make namespaces here")
    files = {INPUTS: inputs, f"{FAMILY}/reference.py": "def reference(x): pass"}
    return check("nki-dataset", dataset(top, files), "--imports=execute", **options)


def test_code_that_writes_a_file_leaves_none(tmp_path):
    inputs = writing_inputs(tmp_path / "marker")
    assert found(check("nki-dataset", dataset(tmp_path, {INPUTS: inputs}))) == []
    assert found(execute(tmp_path, inputs)) == []
    assert not [*tmp_path.rglob("marker"), *tmp_path.rglob("__pycache__")]
    subprocess.run([sys.executable, tmp_path / INPUTS], check=True)
    assert len(list(tmp_path.rglob("marker"))) == 2


def test_numpy_printing_and_a_computed_name_are_fine(tmp_path):
    report = execute(tmp_path, "import numpy\nprint(numpy.eye(2) @ numpy.eye(2))\nglobals()['make_inputs'] = 1")
    assert (found(report), report["summary"]["imports"]) == ([], "execute")


def test_a_computed_import_that_the_sandbox_has_seen_only_warns(tmp_path):
    report = execute(tmp_path, "make_inputs = __import__('os')")
    assert (report["status"], found(report)) == ("passed", [("nki.dynamic-import", INPUTS)])


@pytest.mark.parametrize("code, rule, words", [
    ("def f():\n  try: import torch.nn\n  except ImportError: pass\nf()", "nki.forbidden-import", "torch"),
    ("import os\nif not os: import jax", "nki.forbidden-import", "jax at inputs.py:3"),
    ("del make_inputs", "nki.missing-function", "make_inputs"),
    ("raise ValueError('host ' + 'i-0' + 'abcdef12')", "nki.import-failed", "ValueError: host [redacted]"),
    ("{}['host\\n' + 'i-0' + 'abcdef12']", "nki.import-failed", "KeyError: '[redacted]'"),
    ("raise SystemExit(0)", "nki.import-failed", "exited"),
    ("while True: print('x' * 99)", "nki.import-failed", "wrote over"),
    ("x = bytearray(3 << 30)", "nki.import-failed", "MemoryError"),
])
def test_what_the_run_shows_is_reported(tmp_path, code, rule, words):
    (error,) = [f for f in execute(tmp_path, f"make_inputs = 1\n{code}\n")["findings"] if f["severity"] == "error"]
    assert error["rule"] == rule and words in error["message"]


def test_the_code_has_no_host_files_variables_or_network(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = (
            "import os, socket\nmake_inputs = 1\n"
            f"assert not os.path.exists({str(tmp_path)!r}) and 'PATH' not in os.environ\n"
            f"assert socket.socket().connect_ex(('127.1', {listener.getsockname()[1]})) != 0\n"
        )
        assert found(execute(tmp_path, code)) == []


def test_the_code_has_no_descriptor_that_the_command_inherited(tmp_path):
    with open(tmp_path / "log", "w") as log:
        code = f"import os\nmake_inputs = 1\nos.write({log.fileno()}, b'out')\n"
        (finding,) = execute(tmp_path, code, pass_fds=[log.fileno()])["findings"]
    assert "Bad file descriptor" in finding["message"] and (tmp_path / "log").read_text() == ""


@pytest.mark.parametrize("bwrap", [None, "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1\n"])
def test_without_a_working_sandbox_nothing_is_run_or_passed(tmp_path, bwrap):
    if bwrap:
        (write_files(tmp_path, {"bin/bwrap": bwrap}) / "bin/bwrap").chmod(0o755)
    report = execute(tmp_path, writing_inputs(tmp_path / "marker"), env=os.environ | {"PATH": str(tmp_path / "bin")})
    assert report["status"] == "error" and "bwrap" in report["error"]
    assert not list(tmp_path.rglob("marker"))
