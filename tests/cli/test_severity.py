"""extra-checks and rule-severity, which every checker has."""
import pytest
from support import SAMPLES, check, kernelgate, write_files

BROKEN = SAMPLES / "logic/broken"


def severities(report):
    return {(finding["rule"], finding["severity"]) for finding in report["findings"]}


@pytest.mark.parametrize("checker, target", [("tensile-logic", "logic/good"), ("benchmark-noise", "benchmarks"),
                                             ("nki-dataset", "nki")])
def test_default_is_the_default(checker, target):
    given = check(checker, SAMPLES / target, "--extra-checks=default")
    assert given == check(checker, SAMPLES / target) | {"options": {"extra-checks": "default"}}


def test_single_rules_are_set_and_the_last_choice_counts():
    rules = sorted({rule for rule, severity in severities(check("auto", BROKEN)) if severity == "error"})
    choices = [f"{rules[0]}:error", *(f"{rule}:warning" for rule in rules[1:]), f"{rules[0]}:off"]
    report = check("auto", BROKEN, "--rule-severity", ", ".join(choices))
    assert report["status"] == "passed" and rules[0] not in dict(severities(report))
    assert {(rule, "warning") for rule in rules[1:]} <= severities(report)
    assert report["options"]["rule-severity"] == ",".join(sorted(choices[1:]))


def test_a_single_rule_overrules_extra_checks_and_the_checkers_own_options():
    flags = ["--noise-threshold=0.0001", "--accept-high-noise", "--extra-checks=off", "--rule-severity=noise.too-noisy:error"]
    assert ("noise.too-noisy", "error") in severities(check("benchmark-noise", SAMPLES / "benchmarks", *flags))


def test_what_is_switched_off_is_not_fixed(tmp_path):
    top = write_files(tmp_path / "logic", {"a.yaml": (SAMPLES / "logic/good/gfx950/hgemm.yaml").read_text() + "- [}\n"})
    kernelgate("check", "auto", top, "--format=json", "-o", tmp_path / "base.json")
    report = check("auto", top, "--rule-severity=input.invalid-yaml:off", "--baseline", tmp_path / "base.json")
    assert (report["status"], report["counts"]["fixed"]) == ("passed", 0)


@pytest.mark.parametrize("value, words", [("logic.nonsense:off", "no rule 'logic.nonsense'"), ("logic.xcc", "expected RULE:"),
                                          ("logic.xcc:fatal", "expected RULE:")])
def test_a_bad_choice_is_refused(value, words):
    assert words in check("auto", BROKEN, f"--rule-severity={value}")["error"]


def test_the_daemon_lets_no_request_lower_a_hygiene_rule(daemon):
    kept = [rule["id"] for rule in daemon.items("/rules") if not rule["waivable"] and rule["severity"] == "error"]
    assert kept
    for rule in kept:
        assert rule in daemon.submit(SAMPLES / "nki", rule_severity=f"{rule}:warning", expect=400)["detail"]
        assert check("auto", SAMPLES / "nki", f"--rule-severity={rule}:off")["status"] == "passed"
