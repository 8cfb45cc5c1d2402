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


def with_key(text, line):
    return edited(text, ("  WorkGroup: [32, 8, 1]\n", f"  WorkGroup: [32, 8, 1]\n{'    ' if text is LIST else '  '}{line}\n"))


ROW = "[4096, 4096, 1, 1024]"
RANGE = edited(MAPPING, ("[2, 3, 0, 1]", "[0, 1, 2, 3, 4, 5, 6, 7]"), ("[128, 128, 1, 256]", "[1, 128, -1, 128, 1, -1, 1, 256]"),
               (ROW, "[1, 128, -1, 128, 1, -1, 257, 512]"), ("Type: Equality", "Type: Range"))
