"""What the Python scan finds in a module, against what Python's own parser does."""
import ast
import random
import re

import pytest
from support.python_sources import scans_of, standard_library, tree_of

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
    "(a, b)[0] = (c).d = [e, (f)] = g[h], i = j\nk: l[m] = n",
    "if (__name__) == ('a' 'b'): import o\nif x.typing.TYPE_CHECKING: import p",
    "",
]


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
    if type(node).__name__ == "TypeAlias":  # from Python 3.12 on
        return [node.name.id]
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


def parse(source):
    """What the scan should give, or None."""
    if not (tree := tree_of(source)):
        return None
    found = {"jit": [], "imports": [], "names": set()}
    visit(tree, "top", False, found)
    return found


def findings_of(folder, sources):
    """What `parse` gives, by the scan."""
    return [None if isinstance(scan, str) else {key: scan[key] for key in ("jit", "imports", "names")}
            for scan in scans_of(folder, sources)]


def test_corners_of_the_grammar_read_as_in_python(tmp_path):
    for source, scan in zip(SOUND, findings_of(tmp_path, SOUND)):
        assert scan == parse(source), source


def test_newer_syntax_binds_names_too(tmp_path):
    [scan] = scans_of(tmp_path, ["type A[T] = B\n@jit\ndef c[U](): f'{'d'}'\nclass E[V = W]: pass"])
    assert scan == {"jit": [["c", False, False]], "imports": [], "names": {"A", "c", "E"}}


def test_damaged_source_that_python_accepts_reads_the_same(tmp_path):
    dice = random.Random(1)
    pieces = [*"()[]'\"\\#:;,.=@*\n\t ", "", "", "'''", "lambda ", "import ", "from ", "if ", "\\\n", "jit"]

    def damage(source):
        at = dice.randrange(len(source))
        return source[:at] + dice.choice(pieces) + source[at + dice.randrange(3):]

    sources = [damage(source) for source in SOUND if isinstance(source, str) and source for _ in range(100)]
    accepted = [(source, scan, want) for source, scan in zip(sources, findings_of(tmp_path, sources)) if (want := parse(source))]
    assert len(accepted) > 200
    for source, scan, want in accepted:
        assert scan == want, source


@pytest.mark.slow
def test_the_standard_library_reads_as_in_python(tmp_path):
    paths = standard_library()
    assert len(paths) > 500
    # The library has no jit, so its own decorators stand in.
    sources = [re.sub(rb"@(property|functools\.\w+)\b", rb"@\1.jit", path.read_bytes()) for path in paths]
    scans = findings_of(tmp_path, sources)
    assert [path for path, source, scan in zip(paths, sources, scans) if scan != parse(source)] == []
    assert sum(len(scan["jit"]) for scan in scans if scan) > 100
