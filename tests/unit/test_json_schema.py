"""The JSON Schema validator against the official suite and against python-jsonschema."""
import json
import random
import subprocess
from collections import Counter

from jsonschema import Draft202012Validator
from support import BUILD, needs_shared, unpack_shared


def validate(groups, files=None):
    """Yields each group, test and our result."""
    job = json.dumps({"files": files or {}, "groups": groups})
    done = subprocess.run([BUILD / "tests/unit/json_schema_tool"], input=job, capture_output=True, text=True, check=True)
    tests = [(group, test) for group in groups for test in group["tests"]]
    for (group, test), line in zip(tests, done.stdout.splitlines(), strict=True):
        yield group, test, json.loads(line)


def run_suite(pattern):
    """The number of tests, and the file and group of each that fails."""
    suite = unpack_shared("json-schema-suite.tar.zst") / "json-schema-suite"
    remotes = {
        f"http://localhost:1234/{path.relative_to(suite / 'remotes')}": json.loads(path.read_bytes())
        for path in sorted((suite / "remotes").rglob("*.json"))
    }
    paths = sorted((suite / "tests/draft2020-12").glob(pattern))
    results = list(validate([{**group, "file": path.stem} for path in paths for group in json.loads(path.read_bytes())], remotes))
    return len(results), [
        (group["file"], group["description"], test["description"], ours)
        for group, test, ours in results
        if isinstance(ours, str) or (not ours) != test["valid"]
    ]


@needs_shared
def test_every_required_test_of_the_official_suite_passes():
    assert run_suite("*.json") == (1299, [])


@needs_shared
def test_optional_tests_fail_only_where_the_manual_says():
    count, failures = run_suite("optional/*.json")
    assert count == 162
    assert Counter(file for file, *_ in failures) == {
        "ecmascript-regex": 20, "dependencies-compatibility": 14, "format-assertion": 3, "cross-draft": 1}


NAMES = ["a", "b", "ab", "c1"]
NUMBERS = [-1, 2, 3, 3.0, 0.3, 2.5, 6, 10**20, 10**20 + 1, 1e20]
# No 0, 1 or nested booleans in enum: python-jsonschema 4.10 takes them for each other there.
SCALARS = NUMBERS + NAMES + [None, "", "é😀", "a\n"]
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]


def instance(rng, depth=0, scalars=(*SCALARS, True, False)):
    kind = rng.random() + depth / 4
    if kind < 0.4:
        return {name: instance(rng, depth + 1, scalars) for name in rng.sample(NAMES, rng.randrange(5))}
    if kind < 0.7:
        return [instance(rng, depth + 1, scalars) for _ in range(rng.randrange(5))]
    return rng.choice(scalars)


def schema(rng, depth=0, may_refer=True):
    if depth and rng.random() < 0.15:
        return rng.random() < 0.5

    def inner():
        return schema(rng, depth + 1, may_refer)

    makers = {
        "type": lambda: rng.choice([rng.choice(TYPES), rng.sample(TYPES, 3)]),
        "const": lambda: instance(rng, 2),
        "enum": lambda: [instance(rng, 2, SCALARS) for _ in range(4)],
        "minimum maximum exclusiveMinimum exclusiveMaximum": lambda: rng.choice(NUMBERS),
        "multipleOf": lambda: rng.choice([2, 3, 0.1, 0.5, 10**19]),
        "minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains": lambda: rng.randrange(4),
        "pattern": lambda: rng.choice(["^a", "a$", r"\d", "^..$"]),
        "uniqueItems": lambda: rng.random() < 0.8,
        "required": lambda: rng.sample(NAMES, 2),
        "dependentRequired": lambda: {rng.choice(NAMES): rng.sample(NAMES, 2)},
    }
    if depth < 3:
        makers |= {
            "items contains additionalProperties propertyNames not if then else": inner,
            "prefixItems allOf anyOf oneOf": lambda: [inner() for _ in range(rng.randint(1, 3))],
            "properties dependentSchemas": lambda: {name: inner() for name in rng.sample(NAMES, 2)},
            "patternProperties": lambda: {pattern: inner() for pattern in rng.sample(["^a", "b$", r"\d"], 2)},
        }
    if may_refer:
        makers["$ref"] = lambda: "#/$defs/shared"
    keywords = [(keyword, make) for names, make in makers.items() for keyword in names.split()]
    return {keyword: make() for keyword, make in rng.sample(keywords, rng.randint(1, 8 if depth == 0 else 3))}


LOCATES_FALSE = next(Draft202012Validator({"items": {"properties": {"a": False}}}).iter_errors([{"a": 1}])).json_path == "$[0].a"


def comparable(items):
    """Leaves out what versions of python-jsonschema disagree on among themselves.

    Some give the parent's path for the schema false. Some also call a member unevaluated when it has another fault."""
    items = [[path if keyword != "false" or LOCATES_FALSE else "", keyword] for path, keyword in items]
    return sorted([item for item in items if item[1] != "unevaluatedProperties"] or items)


def assert_same_items(groups):
    compared = 0
    for group, test, ours in validate(groups):
        errors = Draft202012Validator(group["schema"]).iter_errors(test["data"])
        # python-jsonschema names no keyword for the schema false, and the next one out takes its place.
        expected = [[e.json_path, "false" if e.message.startswith("False schema") else e.validator] for e in errors]
        assert comparable(ours) == comparable(expected), (group["schema"], test["data"])
        compared += len(expected)
    assert compared > len(groups)


def test_items_agree_with_python_jsonschema():
    rng = random.Random(1)
    assert_same_items([
        {
            "schema": schema(rng) | {"$defs": {"shared": schema(rng, 1, may_refer=False)}},
            "tests": [{"data": instance(rng)} for _ in range(8)],
        }
        for _ in range(1500)
    ])


def test_unevaluated_items_agree_with_python_jsonschema_where_it_follows_the_draft():
    rng = random.Random(2)

    def part():
        return {"properties": {rng.choice(NAMES): {"type": rng.sample(TYPES, 4)}}, "prefixItems": [{"type": rng.choice(TYPES)}]}

    def closed():
        parts = {rng.choice(["allOf", "anyOf", "oneOf"]): [part(), part()], "$ref": "#/$defs/part", "$defs": {"part": part()}}
        return part() | parts | {"unevaluatedProperties": False, "unevaluatedItems": False}

    def data():
        # Arrays hold only numbers, since python-jsonschema sorts the items that it names.
        return rng.choice([rng.sample(NUMBERS, rng.randrange(3)), {name: instance(rng) for name in rng.sample(NAMES, 2)}])

    assert_same_items([{"schema": closed(), "tests": [{"data": data()} for _ in range(8)]} for _ in range(200)])
