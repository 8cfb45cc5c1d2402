"""Every case of every checker, through the command."""
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUILD

HERE = Path(__file__).parent
each_checker = pytest.mark.parametrize("checker", sorted(path.stem for path in HERE.glob("*.jsonl")))


def run_cases(checker, *way):
    done = subprocess.run([sys.executable, HERE / "run", *way, HERE / f"{checker}.jsonl"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@each_checker
def test_through_the_command(checker):
    run_cases(checker, "--cli", BUILD / "kernelgate")


@each_checker
@pytest.mark.slow
def test_over_http(checker, start_daemon):
    run_cases(checker, "--server", start_daemon("--no-auth").url)
