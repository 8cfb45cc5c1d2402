"""Seeded patterns must find what Python's re finds."""
import json
import random
import re
import subprocess

from support import BUILD

ATOMS = (
    r"a b é A . \d \w \W \s \. \\ \x61 \u00e9 \v \141 [ab] [^a] []a] [a|(] [*+?] [\]b] [.:] [\u00e0-\u00ff] { x{} a{x \{"
).split()
ANCHORS = r"^ $ \b \A \Z (?<=a) (?<!b|é) (?#[)".split()
QUANTIFIERS = ["", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{,2}", "{1,}", "{1,3}?", "{,}"]


def sequence(rng, depth):
    parts = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.random()
        if kind < 0.15:
            parts.append(rng.choice(ANCHORS))
        elif kind < 0.4 and depth < 2:
            # Each alternative takes a character: the two engines end a loop of empty matches differently.
            inner = "|".join(rng.choice(ATOMS) + sequence(rng, depth + 1) for _ in range(rng.randint(1, 2)))
            parts.append(rng.choice(["(", "(?:", "(?i:", "(?=", "(?!"]) + inner + ")" + rng.choice(QUANTIFIERS))
        else:
            parts.append(rng.choice(ATOMS) + rng.choice(QUANTIFIERS + ["{0,200}"]))
    return "".join(parts)


def test_matches_agree_with_python():
    rng = random.Random(1)
    starts = ["", "", "", "(?i)", "(?m)", "(?s)", "(?a)", "(?u)", "(?x) ", r"(.)\1*", r"(?P<n>a)?(?(n)b|.)", "(?P<n>.)(?P=n)"]
    cases = [
        (rng.choice(starts) + sequence(rng, 0), "".join(rng.choices("aaabbéA1 .\n\v{]\\", k=rng.randrange(12))))
        for _ in range(4000)
    ]
    done = subprocess.run([BUILD / "tests/unit/regex_tool"], input=json.dumps(cases), capture_output=True, text=True, check=True)
    for (pattern, text), line in zip(cases, done.stdout.splitlines(), strict=True):
        expected = [[len(text[:at].encode()) for at in match.span()] for match in re.finditer(pattern, text)]
        assert json.loads(line) == expected, (pattern, text)
