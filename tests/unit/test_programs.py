"""Runs each Check program."""
import subprocess

import pytest
from support import BUILD, TOP


@pytest.mark.parametrize("name", sorted(source.stem for source in (TOP / "tests/unit").glob("*_test.c")))
def test_program(name):
    done = subprocess.run([BUILD / "tests/unit" / name], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "100%: Checks: " in done.stdout, done.stdout + done.stderr
