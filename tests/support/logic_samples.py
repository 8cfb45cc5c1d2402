"""The two sound logic files of tests/samples, for tests that break them."""
import re

from support import SAMPLES, check, write_files

LIST = (SAMPLES / "logic/good/gfx942_38cu/hgemm.yaml").read_text()
MAPPING = (SAMPLES / "logic/good/gfx950/hgemm.yaml").read_text()
FIRST, SECOND = re.findall(r"SolutionNameMin: (.*)", LIST)


def check_files(top, files, *flags):
    """Checks the folder `logic`; options name files beside it."""
    return check("tensile-logic", "logic", *flags, cwd=write_files(top, files))


def found(report, *keys):
    return [tuple(finding[key] for key in keys) for finding in report["findings"]]


def line_of(text, part):
    return text[:text.index(part)].count("\n") + 1


def edited(text, *changes):
    """Makes each (old, new) change at its first place, which must exist."""
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new, 1)
    return text
