"""tensile-logic on real files: 312 MB of hipBLASLt's and hipSPARSELt's, and some of rocBLAS's."""
import json
import random
import re
from collections import Counter

import pytest
from support import check, kernelgate, needs_shared, unpack_shared, write_files
from support.corpus import assert_matches_expected, corpus_folder, errors_by_file, expected_result

pytestmark = needs_shared


@pytest.mark.slow
def test_the_corpus_gets_upstreams_verdict_in_the_same_bytes_at_any_thread_count():
    command = ["check", "tensile-logic", corpus_folder(), "--format=json", "--extra-checks=warn"]
    one, two = (kernelgate(*command, f"--jobs={jobs}").stdout for jobs in (1, 2))
    assert_matches_expected(json.loads(one))
    assert one.splitlines() == two.splitlines()


@pytest.mark.slow
def test_by_default_the_corpus_has_two_more_errors_and_the_known_oddities():
    report = check("auto", corpus_folder())
    assert_matches_expected(report)
    files, places = Counter(), Counter()
    for finding in report["findings"]:
        if finding["path"].startswith("hip"):
            files[finding["rule"]] += 1
            places[finding["rule"]] += finding["count"]
    known = {"repeated-size": (99, 179), "unused-solution": (7, 63), "misnumbered-solution": (7, 12),
             "library-type-folder": (88, 88),
             "repeated-key": (0, 0), "assert-key": (0, 0), "xcc-power": (0, 0)}
    assert {rule: (files[f"logic.{rule}"], places[f"logic.{rule}"]) for rule in known} == known


@pytest.mark.parametrize("dialect", ["hip", "converted-mapping"])
def test_no_file_passes_that_was_cut_short(tmp_path, dialect):
    seeded = random.Random(dialect)
    sound = [path for path, file in expected_result()["files"].items()
             if path.startswith(dialect) and not file.get("errors") and "navi32" not in path and file["bytes"] < 60_000]
    whole, cut = {}, {}
    for number, path in enumerate(seeded.sample(sound, 50)):
        text = whole[f"{number}/{path}"] = (corpus_folder() / path).read_text()
        ends = [match.end() for match in re.finditer("\n", text)][:-1]
        # The type is the last line, so every cut loses it. Cuts near the end are the hardest to see.
        places = [*seeded.sample(ends, 3), seeded.choice(ends[-12:]), ends[-1], len(text) - seeded.randrange(2, 9)]
        cut |= {f"{number}/{place}/{path}": text[:place] for place in places}
    flag = "--rule-severity=logic.sibling-device-names:off"
    assert check("auto", write_files(tmp_path / "whole", whole), flag)["status"] == "passed"
    report = check("auto", write_files(tmp_path / "cut", cut), flag)
    assert errors_by_file(report).keys() == cut.keys()
    assert "rocblas_files" not in report["summary"]


def rocblas_folder():
    return unpack_shared("logic/rocblas-logic.tar.zst")


@pytest.mark.parametrize("checker", ["auto", "tensile-logic"])
def test_rocblas_logic_passes(checker):
    report = check(checker, rocblas_folder())
    assert (report["status"], report["summary"]["rocblas_files"], report["summary"]["keep"]) == ("passed", 86, 1254)


def test_a_rocblas_file_fails_if_it_was_cut_before_the_end_of_its_table(tmp_path):
    seeded, cut = random.Random(1), {}
    for file in seeded.sample(sorted(rocblas_folder().rglob("*.yaml")), 30):
        text = file.read_text()
        ninth_item = [match.start() for match in re.finditer("^- ", text, re.MULTILINE)][8]
        ends = [match.end() for match in re.finditer("\n", text[:ninth_item])]
        cut |= {f"{place}/{file.name}": text[:place] for place in (seeded.choice(ends), ends[-1])}
    assert errors_by_file(check("auto", write_files(tmp_path, cut))).keys() == cut.keys()
