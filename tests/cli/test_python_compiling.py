"""Python that parses but does not compile, in the modules that upstream imports."""
import random
import warnings

import pytest
from support import check
from support.nki import FAMILY, dataset, found, sample_text
from support.python_sources import excerpts_of, mutants_of, scans_of, standard_library, tree_of

FAULTY = [
    "def f(): pass\nreturn 1", "def f():\n class A:\n  yield", "def f():\n await a", "def f():\n async with a: pass",
    "for a in b: pass\nelse: break", "while a:\n def f():\n  continue", "if False:\n nonlocal a", "class A:\n from b import *",
    "def f(a,\n *, b, a): pass", "lambda a, **a: 1", "f(a=1,\n b=g(c=1),\n a=2)", "import a\nfrom __future__ import annotations",
    "try: pass\nexcept: pass\nexcept A: pass",
]
SOUND = [
    "for a in b:\n while c: pass\n else: break", "async def f():\n async for a in b:\n  await c\n  continue\n return",
    "f(a=g(a=1), b=lambda a: lambda a: 1); f(a=1)", "with (f(a=1)).b: pass", "match(f(a=1), b=2)", "global a; lambda: (yield)",
    "'doc'\nfrom __future__ import division\nfrom __future__ import annotations\nimport a\nfrom b import *",
]


def line_of_compile_error(source):
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "module", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error.lineno
    return None


def test_the_usual_compile_errors_are_found_on_the_line_that_python_gives(tmp_path):
    lines = [scan.get("compile_error_line") for scan in scans_of(tmp_path, FAULTY + SOUND)]
    assert lines == [line_of_compile_error(source) for source in FAULTY + SOUND]
    assert lines.count(None) == len(SOUND)


@pytest.mark.slow
def test_no_compile_error_is_found_in_code_that_compiles(tmp_path):
    dice = random.Random(1)
    excerpts = [source for path in dice.sample(standard_library(), 30) for source in excerpts_of(path) if tree_of(source)]
    sources = [mutant for source in excerpts[:500] + SOUND * 30 for _, mutant in mutants_of(dice, source)]
    sources += [path.read_bytes() for path in standard_library()]
    scans = scans_of(tmp_path, sources)
    accused = [source for source, scan in zip(sources, scans) if isinstance(scan, dict) and "compile_error_line" in scan]
    assert accused and all(map(line_of_compile_error, accused))


def test_a_module_that_does_not_compile_fails_the_import_once(tmp_path):
    files = {f"{FAMILY}/{name}": "return\n" + sample_text(f"{FAMILY}/{name}") for name in ("inputs.py", "reference.py")}
    report = check("nki-dataset", dataset(tmp_path, files), "--extra-checks=warn")
    assert (report["status"], found(report)) == ("failed", [("nki.import-failed", FAMILY)])
    assert report["findings"][0]["message"].startswith("inputs.py:1 does not compile: 'return'")
