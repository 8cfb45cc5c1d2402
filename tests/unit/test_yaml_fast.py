"""The fast YAML reader against libyaml: structure, types, text, lines and columns."""
import csv
import json
import subprocess
from collections import namedtuple

import pytest
from support import BUILD, SAMPLES, SANITIZED, needs_shared, unpack_shared, write_files
from support.corpus import corpus_folder

Outcome = namedtuple("Outcome", "size taken mutants_taken")
each_build = pytest.mark.parametrize("tool", ["yaml_compare", "yaml_compare_portable"])

TAKEN = [
    "a: 1\nb: two words\nc: -1.5e+3\nd: .inf\ne: -.inf\nf: ~\ng:\nh: gfx90a:xnack+\ni: a#b\n",
    "- - - [1, 2]\n    - [0, 10.5]\n  - - []\n    - {}\n-\n- null\n-\n  - x\n- k: v\n  l: w\n",
    "list:\n- a: 1\n  b:\n  - 2\n-   c: 3\nnext:\n    deep:\n      - 4\nlast: ''\n",
    "- [Device 0049, Device\n    740c, x\n  ]\n- {a: 1, b: [c, {d: e}],\n   f: 'g h', \"i\": \"j\"}\n",
    "# licence \u00a9\n\na: 1 # why\n   # indented\nb: [1, # one\n  2]\n\n\nc:   # none\n  d: 1  \n#",
    "a: 1\r\nb: 2\r\nc:\r\n- [1,\r\n  two\r\n  words]\r\n\r\nd: x",
    "\ufeffa: 1\nb: 2\n",
    "top:\n  a: 1\n  b: 2\n  a: 3\n  1: x\n  true: y\n  '1': z\n",
    "- - a: 1\n    b: {c: 1, c: 2}\n    a: 1\n    a: [3]\n- {d: 1, d: 2}\n",
    "a: 2001-02-03\nb: 0x_1\nc: 1_\nd: 12345678901234567890123456789012345678901234567890\ne: [2001-02-03, 1_]\n",
    "{\"a\": [1,2],\n\"b\": {\"c\": null}\n}\n",
    "- a: folded\n    over three\n     lines\n  b: 1\n  c: " + "long" * 20 + "\n  " + "key" * 15 + ": 12\n  d: -1\n  e: 0\n",
    "- [1000000, 2000000, 3000000, 400, 5.5, 6/7, 8000000, 1, 2, 3, -4, 5,]\n- [" + "9" * 33 + ", 0]\n",
    "-\n" + "  - a: 1\n    p:\n      x: [1, 2]\n      y: two\n        words\n      z:\n    q:\n    - r\n\n" * 4 + "- end\n",
    "s:\n" + "- p:\n    x: ''\n    x: 2\n" * 3 + "- p:\n    x: ''\n    x: 2\n    y: 3\n",
    "[" * 200 + "]" * 200,
]
LEFT_TO_LIBYAML = [
    "", "a: &x 1\nb: *x\n", "a: !!str 1\n", "a: |\n  b\n", "a: 'it''s'\n", 'a: "\\n"\n', "a: b\n\n  c\n",
    "a:\t1\n", "a: 1\rb: 2\r", "[a: b]\n", "{a}\n",
    "---\na: 1\n", "a: 1\n...\n", "a: 1\na: 2\n", "a: \u00e9\n", "? a\n: b\n", "a: 1 # \u2028b: 2\n", "a: 1\0",
    "[" * 201 + "]" * 201, "- " * 201 + "a\n", "".join(" " * depth + "a:\n" for depth in range(201)),
    *(form.replace("@", scalar)
      for scalar in ["2001-02-30", "0x_", "-0b__", "=", "<<", "1" * 4301, "\x01", "\x7f"]
      for form in ["a: 1\nb: @\nc: 3\n", "[1, @, 3]\n", "- @\n", "a: 1\n@: 2\nc: 3\n"]),
    *(form.replace("@", "k" * 1025) for form in ["@: 1\n", "a: 1\n@: 2\nb: 3\n", "{@: 1}\n"]),
]


def compare(tool, files, mutants=0):
    done = subprocess.run([BUILD / "tests/tools" / tool, str(mutants), *files], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr
    outcomes = [Outcome(*map(int, line.split())) for line in done.stdout.splitlines()]
    assert len(outcomes) == len(files) > 0
    return outcomes


def files_of(folder, texts):
    return sorted(write_files(folder, {f"{number:03}.yaml": text for number, text in enumerate(texts)}).iterdir())


def suite_folder():
    return next(unpack_shared("yaml-test-suite.tar.zst").iterdir())


@each_build
def test_what_programs_write_is_taken(tool, tmp_path):
    outcomes = compare(tool, files_of(tmp_path, TAKEN))
    assert [text for text, outcome in zip(TAKEN, outcomes) if not outcome.taken] == []


@each_build
def test_anything_else_is_left_to_libyaml(tool, tmp_path):
    outcomes = compare(tool, files_of(tmp_path, LEFT_TO_LIBYAML))
    assert [text for text, outcome in zip(LEFT_TO_LIBYAML, outcomes) if outcome.taken] == []


@each_build
def test_both_dialects_are_taken_with_either_line_ending(tool, tmp_path):
    texts = [path.read_text().replace("\n", ending) for path in SAMPLES.glob("logic/**/*.yaml") for ending in ("\n", "\r\n")]
    assert all(outcome.taken for outcome in compare(tool, files_of(tmp_path, texts)))


@each_build
def test_no_mutant_is_read_differently(tool, tmp_path):
    mutants = 1000 if SANITIZED else 10000
    files = files_of(tmp_path, TAKEN[:-1]) + sorted(SAMPLES.glob("logic/good/**/*.yaml"))
    # Most mutants are not in the subset. Enough must be, or nothing was compared.
    assert all(outcome.mutants_taken > mutants / 20 for outcome in compare(tool, files, mutants))


@needs_shared
@each_build
def test_the_yaml_test_suite_and_its_mutants_are_read_alike(tool):
    outcomes = compare(tool, sorted(suite_folder().rglob("in.yaml")), 20 if SANITIZED else 200)
    assert len(outcomes) == 402 and sum(outcome.taken for outcome in outcomes) > 25


def json_documents(text):
    documents = []
    while text := text.lstrip():
        document, end = json.JSONDecoder(parse_int=float).raw_decode(text)
        documents.append(document)
        text = text[end:]
    return documents


@needs_shared
def test_the_loader_passes_the_pairs_that_both_of_pyyamls_parsers_pass():
    with open(suite_folder() / "pyyaml.tsv") as table:
        rows = list(csv.reader(table, delimiter="\t"))
    passing = (["json", "equal", "equal"], ["error", "rejected", "rejected"])
    suite = suite_folder()
    agreed = [suite / name for name, *outcome in rows if outcome in passing]
    lines = subprocess.check_output([BUILD / "tests/tools/yaml_to_json", *(test / "in.yaml" for test in agreed)]).splitlines()
    assert len(agreed) == len(lines) == 280
    for test, line in zip(agreed, lines):
        expected = None if (test / "error").exists() else json_documents((test / "in.json").read_text())
        # As text, since in Python true equals 1.
        assert json.dumps(json.loads(line), sort_keys=True) == json.dumps(expected, sort_keys=True), test.name


@needs_shared
@pytest.mark.slow
def test_the_corpus_is_read_alike_and_nearly_all_of_it_is_taken():
    outcomes = compare("yaml_compare", sorted(corpus_folder().rglob("*.yaml")))
    assert sum(outcome.size for outcome in outcomes if outcome.taken) >= 0.99 * sum(outcome.size for outcome in outcomes)
