"""The corpus of real logic files in ../shared, and the verdict that upstream's validators give it."""
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from support import SHARED, unpack_shared

# The only errors beyond upstream's: these problem types have `Activation: null`.
NULL_ACTIVATION = ["converted-mapping/navi32/Equality/navi32_Cijk_Ailk_Bljk_BBS_BH_Bias_HAS_SAV_UserArgs.yaml",
                   "hipblaslt-2025-02/navi32/Equality/navi32_Cijk_Alik_Bljk_BBS_BH_Bias_HAS_SAV_UserArgs.yaml"]


def corpus_folder() -> Path:
    return Path(unpack_shared("logic/corpus.tar.zst"), "corpus")


def expected_result() -> dict[str, Any]:
    return dict(json.loads((SHARED / "data/logic/expected.json").read_text()))


def errors_by_file(report: dict[str, Any]) -> dict[str, Counter[str]]:
    errors: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for finding in report["findings"]:
        if finding["severity"] == "error":
            errors[finding["path"]][finding["rule"]] += 1
    return dict(errors)


def assert_matches_expected(report: dict[str, Any]) -> None:
    """For the report of a check of corpus_folder(), with all its findings, under extra-checks=warn or by default."""
    expected = expected_result()
    # expected.json takes a row's number for a SolutionIndex. It is a position, and none is out of range.
    expected["summary"]["findings"]["dangling_indices"] = 0
    assert report["status"] == expected["status"], report.get("error")
    assert report["summary"] == expected["summary"], report["summary"]

    wanted = {path: Counter(file["errors"]) for path, file in expected["files"].items() if file.get("errors")}
    if report["options"].get("extra-checks") != "warn":
        wanted |= {path: Counter(["logic.value-type"]) for path in NULL_ACTIVATION}
    assert errors_by_file(report) == wanted

    warned = {(finding["path"], finding["rule"]) for finding in report["findings"]}
    for path, file in expected["files"].items():
        assert {(path, rule) for rule in file.get("warnings", []) if rule != "logic.dangling-solution-index"} <= warned
