"""Python source for the scan: real code, damage done to it, and the verdicts of both parsers."""
import ast
import io
import json
import keyword
import re
import subprocess
import sysconfig
import tokenize
import warnings
from pathlib import Path

from support import BUILD, write_files

WORDS = [*keyword.kwlist, "match", "case", "type", "_", "x", "1", "''", *"()[]{},:;.=*@-+~|/<!", "**", ":=", "->", "+=", "..."]
PREFIXES = ["", "r", "b", "f", "u", "rb", "Br", "fR", "rf", "ur", "bf", "bu", "rr", "x"]
IN_STRINGS = [
    *"\\'\"{}\né", "{{", "}}", "{x}", "{x!r}", "{x!z}", "{x:>{y}}", "{x=}", "{}", "{x y}", r"\x4", r"\x41", r"\u12", r"\u00e9",
    r"\U00110000", r"\U0001f600", r"\N", r"\N{DASH}", r"\N{em dash}", r"\777", r"\q", "\\\n",
]
INDENTS = ["", " ", "  ", "    ", "        ", "\t", " \t", "\f", "\\\n"]


def standard_library():
    return sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))


def tree_of(source):
    """Python's own reading, or None."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.encode() if isinstance(source, str) else source)
    except (SyntaxError, ValueError):
        return None


def scans_of(folder, sources):
    """For each source, what the scan found, or its syntax error as "LINE:COLUMN: MESSAGE"."""
    names = [f"{i}.py" for i in range(len(sources))]
    write_files(folder, dict(zip(names, sources)))
    done = subprocess.run([BUILD / "tests/tools/python_scan", *names], cwd=folder, capture_output=True, check=True)
    scans = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(scans) == len(sources)
    return [scan if isinstance(scan, str) else scan | {"names": set(scan["names"])} for scan in scans]


def excerpts_of(path, most_lines=30):
    """A module's short statements and methods, each as a module of its own."""
    source = path.read_bytes()
    tree, lines = tree_of(source), source.decode(errors="replace").split("\n")
    for outer in tree.body if tree else []:
        for node in outer.body if isinstance(outer, ast.ClassDef) else [outer]:
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            if node.end_lineno - first < most_lines:
                yield ("class C:\n" if node.col_offset else "") + "\n".join(lines[first - 1:node.end_lineno]) + "\n"


def spans_of_tokens(source):
    starts = [0, *(match.end() for match in re.finditer("\n", source)), len(source)]
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return [(starts[t.start[0] - 1] + t.start[1], starts[t.end[0] - 1] + t.end[1]) for t in tokens if t.string.strip()]


def damaged_string(dice, token):
    text = token.lstrip("rRbBuUfF")
    at = dice.randrange(1, len(text))
    return dice.choice(PREFIXES) + text[:at] + dice.choice(["", dice.choice(IN_STRINGS)]) + text[at:]


def damaged_number(dice, token):
    at = dice.randrange(len(token) + 1)
    return token[:at] + "".join(dice.choices("0019__..eEjxob+-fL", k=dice.randint(1, 3))) + token[at:]


def mutants_of(dice, source):
    """Yields (kind of damage, source), once for each kind that this source allows."""
    spans = spans_of_tokens(source)

    def changed(choices, change):
        start, end = dice.choice(choices)
        return source[:start] + change(source[start:end]) + source[end:]

    yield "dropped", changed(spans, lambda token: "")
    yield "doubled", changed(spans, lambda token: f"{token} {token}")
    yield "replaced", changed(spans, lambda token: f"{dice.choice(WORDS)} ")
    yield "inserted", changed(spans, lambda token: f"{token} {dice.choice(WORDS)} ")
    if len(spans) > 1:
        (a, b), (c, d) = dice.choice(list(zip(spans, spans[1:])))
        yield "swapped", f"{source[:a]}{source[c:d]}{source[b:c] or ' '}{source[a:b]}{source[d:]}"
    indents = [match.span() for match in re.finditer(r"(?m)^[ \t]*(?=\S)", source)]
    yield "indent", changed(indents, lambda indent: dice.choice(["", indent, indent[4:]]) + dice.choice(INDENTS))
    if strings := [(a, b) for a, b in spans if re.match(r"\w*['\"].", source[a:b], re.S)]:
        yield "string", changed(strings, lambda token: damaged_string(dice, token))
    if numbers := [(a, b) for a, b in spans if source[a].isdigit()]:
        yield "number", changed(numbers, lambda token: damaged_number(dice, token))
