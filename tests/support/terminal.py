"""Runs the command as a person at a terminal would."""
import contextlib
import os
import pty
import subprocess

from support import BUILD


def on_terminal(*arguments: object, **variables: str) -> str:
    """All that the command writes, with only these environment variables."""
    ours, theirs = pty.openpty()
    shown = b""
    command = [str(BUILD / "kernelgate"), *map(str, arguments)]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env={"TERM": "xterm"} | variables):
        os.close(theirs)
        with contextlib.suppress(OSError):  # how a terminal tells of its end
            while piece := os.read(ours, 65536):
                shown += piece
    os.close(ours)
    return shown.decode()
