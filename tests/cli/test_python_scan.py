"""The Python scan against Python's own parser."""
import ast
import json
import random
import re
import subprocess
import sysconfig
import warnings
from pathlib import Path

import pytest
from support import BUILD, write_files

REACHES = ["top", "class", "function", "dead"]
NEVER_TRUE = re.compile(r"False|0|(typing\.)?TYPE_CHECKING|__name__ == '[^']*'|'[^']*' == __name__")

SOUND = [
    "@jit\ndef a(): pass\n@nki.jit(mode='trace')\ndef b(): pass\n@a.b.jit\n@other\ndef c(): pass\n",
    "@(nki.jit)(x)\ndef a(): pass\n@((nki.jit(\n  x, # )\n)))\n\n# gap\ndef b(): pass\n@neuronxcc . nki . jit\ndef c(): pass",
    "@nki.jit.x\ndef a(): pass\n@nki.jit()()\ndef b(): pass\n@partial(nki.jit)\ndef c(): pass\n@nki.jit[0]\ndef d(): pass",
    "@jit\nasync def a(): pass\n@jit\nclass B:\n  def c(self): pass\n  @jit\n  def d(self): pass\n",
    "if False:\n  @jit\n  def a():\n    import torch\nelse:\n  import os\n",
    "x = '''\n@jit\ndef a(): pass\n'''\ny = (x\n@ jit)\ndef b(): pass\n",
    "import a.b as c, d.e\nfrom . import f\nfrom ...g.h import (i as j,\n k,)\nfrom l import *\nfrom.m import n",
    "if x: import a; import b\nelif (0): import c\nelse: import d\nif'__main__'==__name__: import e\nif 0 or x: import f",
    "if lambda: x: import a\nclass A: import b\ndef f(x={1: 2}) -> lambda: 1: import c\nwhile x[1:]: import d",
    "match x:\n  case 1: import a\n  case {'k': v} if v:\n    import b\nmatch = 1\ncase: int = 2\n",
    "a = b = 1\nc, (d, *e), [f] = x\ng: int = 1\nh: int\ni.j = k[l] = 1\nm += 1\nn >>= 1\no == 1\nf(p=1)\n(q := 1)",
    "a = lambda b, c=1: b\nfor d in e: f = 1\nwith g as h: pass\ndel a\n",
    "\ufeffimport a\r\nif x:\r\timport \\\r\n b\r\f\nimport c # \\\nimport d",
    "x = r'\\'' 'a\\\nb' \"\"\"\"\" \" \"\"\"; import a",
    "if x:\n  \\\n     import a\n\\\n  import b\n",
    "import \uff54orch\n\u00e9 = 1\n",
    b"#!/bin/python\n# -*- coding: latin-1 -*-\nx = '\xe9'\n",
    "",
]
BROKEN = [
    "x = 'a\ny'", "x = '''a", "x = 'a\\", "x = (1", "x = 1)", "x = [1)", "x = $", "x = a ? b", "`x`", "x = \\ 1", "x = \\\n",
    " x = 1", "if x:\n    a\n  b", "if x:\n", "if x:\ny", "if x\n  y", "if x: y\n  z", "def f()", "x = 1\0", b"x = '\xe9'",
    "<<<<<<< HEAD\n", "=======\n", ">>>>>>> topic\n", "x = " + "(" * 201 + ")" * 201,
    "".join(" " * depth + "if x:\n" for depth in range(100)) + " " * 100 + "pass",
]


def scans_of(paths):
    done = subprocess.run([BUILD / "tests/tools/python_scan", *paths], capture_output=True, check=True)
    return [scan and scan | {"names": set(scan["names"])} for scan in map(json.loads, done.stdout.splitlines())]


def scans_of_sources(folder, sources):
    write_files(folder, {f"{i}.py": source for i, source in enumerate(sources)})
    paths = [folder / f"{i}.py" for i in range(len(sources))]
    return list(zip(paths, scans_of(paths), strict=True))


def assigned_names(target):
    if isinstance(target, (ast.Tuple, ast.List)):
        return [name for item in target.elts for name in assigned_names(item)]
    if isinstance(target, ast.Starred):
        return assigned_names(target.value)
    return [target.id] if isinstance(target, ast.Name) else []


def bound_names(node):
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name.split(".")[0] for alias in node.names if alias.name != "*"]
    if isinstance(node, ast.Assign):
        return [name for target in node.targets for name in assigned_names(target)]
    return assigned_names(node.target) if isinstance(node, ast.AnnAssign) and node.value else []


def visit(node, reach, nested, found):
    if reach == "top":
        found["names"].update(bound_names(node))
    if isinstance(node, ast.Import):
        found["imports"] += [[node.lineno, 0, alias.name, [], reach] for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        found["imports"].append([node.lineno, node.level, node.module or "", [alias.name for alias in node.names], reach])
    elif isinstance(node, ast.FunctionDef):
        called = [d.func if isinstance(d, ast.Call) else d for d in node.decorator_list]
        if jits := [ast.unparse(d) for d in called if getattr(d, "attr", getattr(d, "id", None)) == "jit"]:
            found["jit"].append([node.name, nested, not any(re.fullmatch(r"jit|(.*\.)?nki\.jit", d) for d in jits)])
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        reach, nested = max(reach, "class" if isinstance(node, ast.ClassDef) else "function", key=REACHES.index), True
    dead = isinstance(node, ast.If) and NEVER_TRUE.fullmatch(ast.unparse(node.test))
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        for child in getattr(node, field, []):
            visit(child, "dead" if dead and field == "body" else reach, nested, found)


def parse(path):
    """What the scan should give, or None."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return None
    found = {"jit": [], "imports": [], "names": set()}
    visit(tree, "top", False, found)
    return found


def test_corners_of_the_grammar_read_as_in_python(tmp_path):
    for path, scan in scans_of_sources(tmp_path, SOUND):
        assert scan is not None and scan == parse(path), path.read_bytes()


def test_each_kind_of_syntax_error_is_one_in_python_too(tmp_path):
    for path, scan in scans_of_sources(tmp_path, BROKEN):
        assert (scan, parse(path)) == (None, None), path.read_bytes()


def test_damaged_source_that_python_accepts_reads_the_same(tmp_path):
    dice = random.Random(1)
    pieces = [*"()[]'\"\\#:;,.=@*\n\t ", "", "", "'''", "lambda ", "import ", "from ", "if ", "\\\n", "jit"]

    def damage(source):
        at = dice.randrange(len(source))
        return source[:at] + dice.choice(pieces) + source[at + dice.randrange(3):]

    sources = [damage(source) for source in SOUND if isinstance(source, str) and source for _ in range(100)]
    accepted = [(path, scan, want) for path, scan in scans_of_sources(tmp_path, sources) if (want := parse(path))]
    assert len(accepted) > 200
    for path, scan, want in accepted:
        assert scan == want, path.read_bytes()


@pytest.mark.slow
def test_the_standard_library_reads_as_in_python(tmp_path):
    paths = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    assert len(paths) > 500
    # The library has no jit, so its own decorators stand in.
    sources = [re.sub(rb"@(property|functools\.\w+)\b", rb"@\1.jit", path.read_bytes()) for path in paths]
    scans = scans_of_sources(tmp_path, sources)
    assert [paths[int(path.stem)] for path, scan in scans if scan != parse(path)] == []
    assert sum(len(scan["jit"]) for _, scan in scans if scan) > 100
