"""The last release, 0.2.0, which upgrades and speed are held against."""
import subprocess

from support import BUILD, TOP

COMMIT = "bce641e"


def released_source():
    """The folder that its source is unpacked in, or None if this checkout lacks the commit."""
    source = BUILD / "released"
    if not source.exists():
        archive = subprocess.run(["git", "-C", TOP, "archive", "--prefix=released/", COMMIT], capture_output=True)
        if archive.returncode != 0:
            return None
        subprocess.run(["tar", "-x", "-C", BUILD], input=archive.stdout, check=True)
    return source
