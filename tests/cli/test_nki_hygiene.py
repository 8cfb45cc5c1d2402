"""What nki-dataset takes for a secret, and that it never shows one."""
import json
import os
import random
import re
import subprocess
import sys

import pytest
from support import TOP, check, kernelgate, tar_of, write_files
from support.nki import FAMILY, MANIFEST, VERSION, cases_with_secrets, dataset, found, report_formats, sample_text

NOTES = f"{FAMILY}/notes.md"
PATTERNS = {
    "nki.internal-url": r"(git|code|\.corp)\.amazon\.com|gitlab\.aws\.dev|amazon\.com/",
    "nki.instance-id": r"\bi-0[0-9a-f]{8,16}\b",
    "nki.reservation-id": r"\bcr-0[0-9a-f]{8,16}\b",
    "nki.account-id": r"(?i)\b\d{12}\b(?=.*(arn|account))",
    "nki.arn": r"\barn:aws:",
    "nki.ip-address": r"\b(?:\d{1,3}\.){3}\d{1,3}\b(?<!0\.0\.0\.0)",
    "nki.ticket-id": r"\b[VPT]\d{9,10}\b",
}


def nki(target, *flags, **options):
    return check("nki-dataset", target, *flags, **options)


def confidential_lines(report):
    return [finding["line"] for finding in report["findings"] if finding["rule"] == "nki.confidential-name"]


@pytest.mark.parametrize("case", cases_with_secrets(), ids=lambda case: case["name"])
def test_no_format_shows_a_secret_of_a_conformance_case(tmp_path, case):
    cases = TOP / "tests/conformance"
    subprocess.run([sys.executable, cases / "run", "--unpack", tmp_path, "--only", case["name"], cases / "nki-dataset.jsonl"])
    flags = [f"--{name}={value}" for name, value in case["options"].items()]
    for form in report_formats():
        done = kernelgate("check", "nki-dataset", *flags, f"--format={form}", cwd=tmp_path / "nki-dataset" / case["name"])
        assert done.stdout and not [secret for secret in case["expect"]["absent"] if secret in done.stdout + done.stderr]


def test_matches_and_their_places_are_those_of_pythons_re(tmp_path):
    dice = random.Random(5)
    pieces = ["1", "10.", "0.", "0.0", "\u0661.", "\u0661\u0662\u0663", "123", "123456789", "111122223333", " ", " ", "\n", "V",
              "\u00e9", "_", "i-0", "cr-0", "abcdef12", "arn:aws:", "wARNing", "git.", "amazon.com", "/", "gitlab.aws.dev"]
    texts = {f"{FAMILY}/{i}.txt": "".join(dice.choices(pieces, k=dice.randrange(60))) for i in range(1500)}
    expected = sorted(
        (rule, name, text.count("\n", 0, match.start()) + 1, match.start() - text.rfind("\n", 0, match.start()))
        for name, text in texts.items() for rule, pattern in PATTERNS.items() for match in re.finditer(pattern, text)
    )
    assert {rule for rule, *_ in expected} == set(PATTERNS)
    findings = nki(dataset(tmp_path, texts))["findings"]
    assert sorted((f["rule"], f["path"], f["line"], f["column"]) for f in findings) == expected


def test_the_fiftieth_match_gives_the_total(tmp_path):
    findings = nki(dataset(tmp_path, {NOTES: "V1234567890\n" * 70}))["findings"]
    assert len(findings) == 50 and "70" in findings[-1]["message"] and sum(f["count"] for f in findings) == 70


def test_paths_that_mask_alike_are_both_reported(tmp_path):
    files = {f"{FAMILY}/on 198.51.100.{host}.md": "arn:aws:" for host in (1, 2)}
    findings = nki(dataset(tmp_path, files), "--extra-checks=off")["findings"]
    assert [finding["path"] for finding in findings] == [f"{FAMILY}/[redacted]"] * 2
    assert findings[0]["fingerprint"] != findings[1]["fingerprint"]


def test_a_fingerprint_tells_nothing_of_the_secret(tmp_path):
    def fingerprints(secret):
        manifest = sample_text(MANIFEST) + f"deps: [{{path: {secret}, sha256: x}}]\n"
        report = nki(dataset(tmp_path / secret, {MANIFEST: manifest, f"{FAMILY}/{secret}.md": secret}))
        assert secret not in json.dumps(report)
        return [finding["fingerprint"] for finding in report["findings"]]

    assert fingerprints("111122223333") == fingerprints("444455556666") != []


def test_a_name_that_bad_bytes_split_is_masked(tmp_path):
    report = nki(dataset(tmp_path, {os.fsdecode(FAMILY.encode() + b"/V12345\xff67890.md"): "arn:aws:"}))
    assert found(report) == [("nki.arn", f"{FAMILY}/[redacted]"), ("nki.identifier-in-name", f"{FAMILY}/[redacted]")]


def test_a_message_that_is_cut_short_shows_no_half_of_a_secret(tmp_path):
    report = nki(dataset(tmp_path, {MANIFEST: f"a: *{'x' * 1002}-V1234567890"}))
    assert ("input.invalid-yaml", MANIFEST) in found(report) and "V12345" not in json.dumps(report)


@pytest.mark.parametrize("files, secret", [
    ({MANIFEST: sample_text(MANIFEST).replace("rmsnorm_kernel", r'"\0V1234567890"')}, "V1234567890"),
    ({MANIFEST: sample_text(MANIFEST) + r'deps: [{path: "\0Zorbl", sha256: x}]', ".nkb_hygiene": r"\bZorbl"}, "Zorbl"),
    ({"schema/manifest.schema.json": json.dumps({"properties": {"id": {"pattern": r"\bZorbl"}}}), ".nkb_hygiene": r"\bZorbl"},
     "Zorbl"),
    ({MANIFEST: sample_text(MANIFEST).replace("rmsnorm_kernel", "Zorbl"), ".nkb_hygiene": r"\sZorbl\s"}, "Zorbl"),
    ({MANIFEST: sample_text(MANIFEST).replace("rmsnorm_kernel", "Zorbl"), ".nkb_hygiene": r"(?m)Zorbl$"}, "Zorbl"),
], ids=["spelt-out byte", "subject", "escape", "spaces", "end of line"])
def test_the_escapes_and_quotes_around_a_value_do_not_get_it_past_the_mask(tmp_path, files, secret):
    report = json.dumps(nki(dataset(tmp_path, files)))
    assert secret not in report and "[redacted]" in report


@pytest.mark.parametrize("pattern, files", [
    (r"customer: \w+", {MANIFEST: sample_text(MANIFEST) + "customer: Zorbl\n"}),
    (r"(?<=customer: )\w{3}", {MANIFEST: sample_text(MANIFEST) + "customer: Zorbl\n"}),
    (r'"customer": "[^"]+"', {f"{VERSION}/results/timing.json": '{"customer": "Zorbl Labs"}'}),
    (r"def \w+\(secret", {f"{VERSION}/kernel.py": "@nki.jit\ndef Zorbl(secret): pass\n"}),
])
def test_a_value_that_matches_only_with_its_surroundings_is_masked_where_it_is_quoted(tmp_path, pattern, files):
    schema = json.dumps({"properties": {"customer": {"type": "integer"}}})
    dataset(tmp_path, files | {f"schema/{kind}.schema.json": schema for kind in ("manifest", "timing")})
    assert "Zorbl" in json.dumps(nki(tmp_path))
    report = nki(write_files(tmp_path, {".nkb_hygiene": pattern}))
    assert confidential_lines(report) and "Zorbl" not in json.dumps(report)


def test_names_of_several_words_are_masked_whole_where_they_overlap(tmp_path):
    manifest = sample_text(MANIFEST).replace("rmsnorm_kernel", "for Zorbl Vex Moor Labs only")
    report = nki(dataset(tmp_path, {MANIFEST: manifest, ".nkb_hygiene": "Zorbl Vex|Vex Moor Labs"}))
    assert "'for [redacted] only'" in json.dumps(report)


def test_a_mask_that_gives_up_hides_everything(tmp_path):
    name = "a" * 60 + "!Zorbl.md"
    report = nki(dataset(tmp_path, {f"{FAMILY}/{name}": "arn:aws:", ".nkb_hygiene": "(a+)+[#%]|Zorbl"}))
    assert found(report) == [("nki.arn", "[redacted]"), ("nki.bad-hygiene-config", ".nkb_hygiene")]


def test_a_run_that_cannot_check_still_masks(tmp_path):
    write_files(tmp_path, {"Zorbl/patterns": "(Vexmoor\nZorbl\n"})
    report = nki("V1234567890", "--hygiene-file=Zorbl/patterns", cwd=tmp_path)
    assert (report["target"], report["options"]) == ("[redacted]", {"hygiene-file": "[redacted]"})
    assert report["error"].startswith("hygiene-file, line 1") and "Vexmoor" not in report["error"]


@pytest.mark.parametrize("checker", ["nki-dataset", "auto"])
@pytest.mark.parametrize("nested", [False, True])
def test_an_archive_that_cannot_be_unpacked_shows_no_name(tmp_path, checker, nested):
    broken = tar_of({"../Zorbl.md": "", f"{FAMILY}/family.yaml": ""})
    write_files(tmp_path, {"a.tgz": tar_of({"Zorbl.tgz": broken})} if nested else {"Zorbl.tgz": broken})
    report = check(checker, "a.tgz" if nested else "Zorbl.tgz", cwd=tmp_path)
    assert "at entry 1" in report["error"] and "Zorbl" not in json.dumps(report)


def test_a_target_that_is_never_reached_is_masked_by_its_own_config(tmp_path):
    dataset(tmp_path / "Zorbl", {".nkb_hygiene": "Zorbl"})
    assert "Zorbl" not in json.dumps(nki("absent", "Zorbl", cwd=tmp_path))


def test_a_config_and_a_registry_saved_on_windows_still_apply(tmp_path):
    files = {".nkb_hygiene": "\ufeffZorbl\u00a0\r\nregistry: names\r\n", "names/x.md": "\ufeff**Customer**:\r\n\r\n Vexmoor\r\n"}
    assert confidential_lines(nki(dataset(tmp_path, files | {NOTES: "Zorbl\r\n\r\nvexmoor"}))) == [1, 3]


def test_a_config_in_utf16_is_refused_rather_than_ignored(tmp_path):
    report = nki(dataset(tmp_path, {".nkb_hygiene": "Zorbl\n".encode("utf-16")}))
    assert found(report) == [("input.unreadable", ".nkb_hygiene")] and "UTF-8" in report["findings"][0]["message"]


def test_every_name_of_a_large_registry_counts_and_is_taken_literally(tmp_path):
    registry = {f"names/{i}.md": f"**Customer**: `Zorbl+{i} & S\u00f8n` (pilot), EU" for i in range(100)}
    notes = "".join(f"_ZORBL+{i} & S\u00d8N_\n" for i in range(0, 100, 3)) + "Zorbll1 & S\u00f8n\nZorbl+1 & S\u00f8ns\npilot"
    report = nki(dataset(tmp_path, registry | {NOTES: notes}), "--registry-dir", tmp_path / "names")
    assert confidential_lines(report) == list(range(1, 35))


def test_upstreams_variables_apply_and_only_the_users_own_config_expands_a_tilde(tmp_path):
    config = "registry: ~/names\n"
    dataset(tmp_path, {"names/x.md": "**Customer**: Zorbl", ".nkb_hygiene": config, "own": config, NOTES: "Zorbl"})
    home = os.environ | {"HOME": str(tmp_path)}
    assert found(nki(tmp_path, env=home)) == [("nki.registry-unavailable", ".")]
    for variable, name in (("NKB_HYGIENE_FILE", "own"), ("NKB_REGISTRY_DIR", "names")):
        assert found(nki(tmp_path, env=home | {variable: str(tmp_path / name)})) == [("nki.confidential-name", NOTES)]


@pytest.mark.parametrize("absolute", [False, True])
def test_an_archives_config_cannot_name_a_registry_outside_it(tmp_path, absolute):
    write_files(tmp_path, {"names/x.md": "**Customer**: Zorbl"})
    dataset(tmp_path / "top", {".nkb_hygiene": f"registry: {tmp_path if absolute else '..'}/names", NOTES: "Zorbl"})
    (tmp_path / "a.tgz").write_bytes(tar_of(tmp_path / "top"))
    assert found(nki(tmp_path / "top")) == [("nki.confidential-name", NOTES)]
    assert found(nki(tmp_path / "a.tgz", env=os.environ | {"TMPDIR": str(tmp_path)})) == [("nki.registry-unavailable", ".")]
