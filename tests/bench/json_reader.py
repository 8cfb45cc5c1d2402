"""The JSON reader beside Python's, on indented records and on one long line."""
import json
import random
import sys
import tempfile

from measure import BUILD, report, side_by_side

ROUNDS = 20
PYTHON = f"import json, sys; input(); text = sys.stdin.read()\nfor _ in range({ROUNDS}): json.loads(text)"


def record(rng: random.Random) -> dict[str, object]:
    return {
        "name": f"device_reduce/{rng.randrange(10**6)}", "run_type": "iteration", "iterations": rng.randrange(10**5),
        "real_time": rng.random(), "cpu_time": rng.random(), "time_unit": "ms", "noisy": rng.random() < 0.1,
        "meta": {"key_type": "int", "block_size": 256, "shape": [rng.randrange(4096), 128]},
    }


def main() -> None:
    rng = random.Random(1)
    records = [record(rng) for _ in range(15000)]
    for form, indent, goal in ("indented records", 4, 400), ("one long line", None, None):
        text = json.dumps(records, indent=indent)
        with tempfile.NamedTemporaryFile("w") as file:
            print(len(text), text, sep="\n", end="", file=file, flush=True)
            feed = ["sh", "-c", 'exec "$@" <"$0"', file.name]
            ours, python = side_by_side(
                [*feed, BUILD / "tests/unit/json_tool", str(ROUNDS)], [*feed, sys.executable, "-c", PYTHON], rounds=2)
        report(f"JSON, {form}: read per CPU second", ROUNDS * len(text) / 1e6 / ours.cpu_seconds, "MB", at_least=goal)
        report(f"JSON, {form}: speed over Python's json", python.cpu_seconds / ours.cpu_seconds, "x")


if __name__ == "__main__":
    main()
