"""Which Python parses: the scan's verdict against that of Python's own parser."""
import collections
import encodings.aliases
import random
import sys

import pytest
from support.python_sources import excerpts_of, mutants_of, scans_of, standard_library, tree_of

# Each line is a module. These use the parts of the grammar that real code seldom does.
RARE = r"""
match x, *y:\n case 1 | -2.0 | -3 + 4j | 'a' 'b' | None as c if (d := e): pass\n case [a, *_] | (b, *c) | () | (d): pass
match (x):\n case {1: a, b.c: _, **d} | {}: pass\n case A(b, c.d, e=[], _=F.G(),): pass\n case *a, b,: pass
match = match[x]; match(x); match -x; match *x; match[x]: int; case = type = _ = type(x)
match -x:\n case a, if b: match = 1
try: pass\nexcept* A as b: pass\nexcept* (C, D): pass\nelse: pass\nfinally: pass
with (a as b, c as (d, *e),): pass\nwith (a, b) as c, (d): pass\nwith (a).b as c[0], (yield): pass
async def f(a, /, b=1, *c: *T, d, e: int = 2, **g: h,) -> i:\n async with a as b: await b ** await c
async def f():\n async for a, in *b, c: yield\n else: x = [d async for d in e if f if g for h in i]
lambda a, b=lambda: 1, /, *, c, **d: (yield from e) if f else lambda *g,: h
f(a, *b, c := 1, d=2, *e, **f, g=3,); f(a for a in b); f(*a or b)
a[b:c, ::d, :, *e, f := 1, ...][g:][:h:]; {**a, b: c}; {a := 1, *b}; {a: b for c in d}
(a) = [b, *c.d] = () = e[0], = yield; (a): int = *b, c; a.b **= yield c; del (a), [b, (c.d,)],
not a is not b not in c < ~-+d @ e // f >> g and not h or i != j
from . import (a as b, c,); from ....a.b import *; import a.b as c, d; global e, f; raise a from b; assert a, b;
@a := b\n@c[0].d\nclass E(F, *g, h=1, **i): pass
x = 0, 00, 0_0, 1_0, 0x_fF, 0o7, 0B1, 1., .1, 01.1e-1_0, 09j, 1E5J, 1if 01else 0x1for y
f'{a!r:>{b}.{c}} {{}} {d = } {e:=5} {f != g} {(lambda: 1)} {h, *i} {"j"} \N{EM DASH} \{k}' rf'\N{a}' 'b'
b'\u \N \x41' Rb'\x'; '\N{latin small letter a} \N{LF} \N{CJK UNIFIED IDEOGRAPH-4E00} \U0010ffff \ud800'
while a := b:\n\tif c:\n\t\tbreak\n\telif d: continue\n\telse: return *e, f\nelse: nonlocal g
"""

# By the first Python that takes them.
NEWER = {
    (3, 12): [
        'f"{a["b"]} {f"{f"{c}"}"}"', "f'{'\\n'.join(a)}'", "f'{a # b }'\n}'", "f'{\na\n+ b}'", "f'{a:{b:{c}}}'", "f'{a!r }'",
        "def f[T, U: int, *V, **W,](a: T): pass", "class A[T: (int, str)](B): pass", "async def f[T](): pass",
        "type A = int", "type type[T, *U] = list[T]; type match = A", "if a: type B = C",
    ],
    (3, 13): ["def f[T: int = bool, *U = *tuple[int], **V = [int]](): pass", "type A[T = int] = T"],
    (3, 14): [
        "t'{a!r:>{b}}' T'c' rt'\\d{e}' tR''", "f'{t'{a}'}'",
        "try: pass\nexcept A, B: pass", "try: pass\nexcept* A, B,: pass",
    ],
}
# Near to the newer forms, but no Python takes them.
NEVER = [
    "f'{a'", "f'{}'", "f'}'", "f'{a!}'", "f'{a! r}'", "f'{a!x}'", "f'{a b}'", "f'{lambda a:b}'", "f'{a:{b:{c:{d}}}}'",
    "f'{a # b}'",
    "def f[](): pass", "def f[*T: int](): pass", "class A[T.U]: pass", "type A", "type A.B = C", "type A = *B", "(type) A = B",
    "t'a' 'b'", "t'a' f'b'", "tb'a'", "ft'a'", "t'{a'", "try: pass\nexcept A, B as c: pass", "try: pass\nexcept*: pass",
]

MESSAGES = {
    "x = = 3": "1:5: expected an expression; found '='",
    "é = 1\r\nif é\r\n  pass": "2:5: expected ':'; found the end of the line",
    "f(a b)": "1:5: expected ',' or ')'; found a name",
    "x = f(a,\ny = f'{b}'\ndef g(): pass\n": "1:6: this bracket is never closed",
    "x = [1)": "1:7: this bracket matches no open one",
    "x = 'a\ny'": "1:5: this string is never closed",
    "x = f'{a +}'": "1:11: expected an expression; found '}'",
    "a, f() = 1": "1:1: this cannot be assigned to",
    "f(a=1, b)": "1:8: a positional argument cannot follow a keyword argument",
    "def f(a=1, b): pass": "1:12: a parameter without a default cannot follow one that has one",
    "try:\n  a\nb": "1:1: this 'try' has no 'except' or 'finally'",
    "if a:\n    b\n  c": "3:3: this indent matches no open block",
    "if a:\n\tb\n        c": "3:9: this indent mixes tabs and spaces unlike the lines above",
    "a\n b": "2:2: unexpected indent",
    "if a:\nb": "1:6: expected an indented block after this line",
    "match a b:\n  case 1: pass": "1:9: expected ':'; found a name",
    "with (a as b, c as 1): pass": "1:20: this cannot be assigned to",
    "a\n<<<<<<< HEAD": "2:1: no statement starts like this; is it a merge conflict?",
    "x = 010": "1:5: a decimal integer cannot start with 0; write 0o before an octal one",
    "x = 'C:\\Users'": "1:8: this escape lacks the hex digits of a character; for a backslash, write two",
    "x = a \u2212 b": "1:7: this character may stand only in a string or comment; is it a typographic quote, dash or space?",
    "# coding: utf-9": "1:11: Python cannot read source in this encoding",
}


def rare_sources():
    return [line.replace(r"\n", "\n").replace(r"\t", "\t") + "\n" for line in RARE.strip().split("\n")]


def refusals(folder, sources):
    return [isinstance(scan, str) for scan in scans_of(folder, sources)]


def disagreements(folder, sources):
    return [source for source, refused in zip(sources, refusals(folder, sources)) if refused != (tree_of(source) is None)]


def test_rare_forms_parse_with_any_line_end_a_mark_and_form_feeds(tmp_path):
    sources = [
        variant for source in rare_sources()
        for variant in (source, source.replace("\n", "\r\n"), source.replace("\n", "\r"), source.rstrip(), "\ufeff" + source,
                        "\f" + source.replace("\n", "\f\n\f"))
    ]
    assert all(map(tree_of, sources))
    assert disagreements(tmp_path, sources) == []


@pytest.mark.parametrize("version", NEWER)
def test_newer_syntax_parses(tmp_path, version):
    assert not any(refusals(tmp_path, NEWER[version]))
    assert {tree_of(source) is not None for source in NEWER[version]} == {sys.version_info >= version}


def test_near_misses_of_newer_syntax_are_refused(tmp_path):
    assert all(refusals(tmp_path, NEVER)) and not any(map(tree_of, NEVER))


def test_a_syntax_error_says_where_and_what(tmp_path):
    assert dict(zip(MESSAGES, scans_of(tmp_path, list(MESSAGES)))) == MESSAGES
    assert not any(map(tree_of, MESSAGES))


def test_declared_encodings_are_read_as_in_python(tmp_path):
    names = {*encodings.aliases.aliases, *encodings.aliases.aliases.values(), "UTF-8-unix", "Latin-1-dos", "utf-9", "klingon"}
    sources = [f"# coding: {name}\nx = 1\n" for name in sorted(names)]
    for name, word in {"latin-1": "é", "cp1251": "Чч", "shift_jis": "ｱ表", "gbk": "乗", "big5": "功", "euc-kr": "가"}.items():
        for head in ("# coding: %s", "#!python\r\n# vim: fileencoding=%s", "\n\n# coding: %s", "x\n# coding: %s"):
            sources += [f"{head % name}\n{code}\n".encode(name) for code in (f"{word} = '{word}'", f"b'{word}'")]
    sources += [b"# coding: latin-1\na \xd7 b\n", "# coding: ascii\n'é'\n", "x = 1\n".encode("utf-16")]
    sources += [f"\ufeff# coding: {name}\n" for name in ("utf-8", "UTF_8", "utf8", "latin-1")]
    assert disagreements(tmp_path, sources) == []


def test_limits_are_those_of_python(tmp_path):
    def blocks(count):
        return "".join(" " * depth + "if x:\n" for depth in range(count)) + " " * count + "pass"

    sources = ["(" * 200 + ")" * 200, "(" * 201 + ")" * 201, blocks(99), blocks(100), "1" * 4300, "1" * 4301]
    assert refusals(tmp_path, sources) == [False, True] * 3
    assert disagreements(tmp_path, sources) == []


def test_long_chains_and_deep_nesting_do_not_exhaust_the_stack(tmp_path):
    chains = ["-", "not ", "a ** ", "lambda: ", "a if b else ", "a = ", "a.", "with (a).b: pass\n", "match(a)\n"]
    nests = ["lambda a=", "(", "f'{", "f'{a:{", "a[", "match x:\n case " + "[" * 300]
    sources = [piece * 50_000 + "a" for piece in chains] + [piece * 5_000 + "a" for piece in nests]
    assert refusals(tmp_path, sources) == [False] * len(chains) + [True] * len(nests)


@pytest.mark.parametrize("modules, rounds", [(12, 10), pytest.param(60, 40, marks=pytest.mark.slow)])
def test_damaged_code_is_refused_where_python_refuses_it(tmp_path, modules, rounds):
    dice = random.Random(modules)
    real = [excerpt for path in dice.sample(standard_library(), modules) for excerpt in excerpts_of(path)]
    sound = [source for source in real[:25 * modules] + rare_sources() * rounds if tree_of(source)]
    kinds, sources = zip(*(mutant for source in sound for mutant in mutants_of(dice, source)))
    broken, missed = collections.Counter(), []
    for kind, source, refused in zip(kinds, sources, refusals(tmp_path, sources)):
        if tree_of(source):
            assert not refused, source
        else:
            broken[kind] += 1
            missed += [] if refused else [source]
    assert len(broken) == 8 and min(broken.values()) >= 20 and len(sources) - broken.total() >= 200
    # What is missed includes the damage that happens to make newer syntax.
    assert len(missed) <= broken.total() / 100, missed
