"""The corpus of real logic files in ../shared, and the verdict that upstream's validators give it."""
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from support import SHARED, unpack_shared


def corpus_folder() -> Path:
    return Path(unpack_shared("logic/corpus.tar.zst"), "corpus")


def expected_result() -> dict[str, Any]:
    return dict(json.loads((SHARED / "data/logic/expected.json").read_text()))


def assert_matches_expected(report: dict[str, Any]) -> None:
    """For the report of a check of corpus_folder() with no options, with all its findings."""
    expected = expected_result()
    assert report["status"] == expected["status"], report.get("error")
    assert report["summary"] == expected["summary"], report["summary"]

    found: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for finding in report["findings"]:
        found[finding["path"], finding["severity"]][finding["rule"]] += 1
    assert {path for path, _ in found} <= expected["files"].keys()
    for path, wanted in expected["files"].items():
        assert found[path, "error"] == Counter(wanted.get("errors")), (path, found[path, "error"])
        assert found[path, "warning"] == Counter(wanted.get("warnings")), (path, found[path, "warning"])
