"""All that a dataset would publish is checked, beyond what upstream's script reads."""
import bz2
import gzip
import hashlib
import io
import json
import lzma
import pickle
import random
import shutil
import zipfile

import pytest
from support import SAMPLES, SHARED, check, needs_shared, tar_of, write_files
from support.nki import CREDENTIALS, FAMILY, MANIFEST, VERSION, dataset, found, sample_text

ELSEWHERE = "nki.identifier-elsewhere"
LEAK = "ssh 10.1.2.3\n"


def nki(target, *flags):
    return check("nki-dataset", target, *flags)


def extra_errors(top, *flags):
    """The findings, which must all be errors that extra-checks=warn lowers."""
    report, lowered = nki(top, *flags), nki(top, *flags, "--extra-checks=warn")
    assert {finding["severity"] for finding in report["findings"]} == {"error"}
    assert lowered["status"] == "passed" and found(lowered) == found(report)
    return found(report)


def flagged_lines(top, lines):
    findings = nki(dataset(top, {f"logs/{i}.log": line for i, line in enumerate(lines)}))["findings"]
    return sorted(lines[int(finding["path"][len("logs/"):-len(".log")])] for finding in findings)


def zip_of(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_an_identifier_is_an_error_wherever_it_would_be_published(tmp_path):
    names = ["README.md", ".env", ".github/workflows/ci.yml", "tools/run", "dataset/index.csv", "schema/notes.txt",
             f"{FAMILY}/run.sh", f"{VERSION}/run.log", f"{VERSION}/neff/log.txt", f"{VERSION}/profile_1/summary.json"]
    files = {name: "x\n" * 5000 + LEAK for name in names + [f"logs/{i}.log" for i in range(70)]}
    assert extra_errors(dataset(tmp_path, files)) == sorted((ELSEWHERE, name) for name in files)
    assert {finding["line"] for finding in nki(tmp_path)["findings"]} == {5001}


def test_real_identifiers_are_found_beyond_upstreams_scan(tmp_path):
    lines = ["10.0.0.5", "172.31.4.0/24", "ssh ubuntu@3.14.1.9", "ssh 1.2.3.4", "Connected to 54.210.33.7.",
             "http://18.2.3.4/", "MASTER_ADDR=12.1.1.2", "SDK on 192.168.1.20", '[ "$h" == 10.1.2.3 ]',
             "ACCOUNT=111122223333", "111122223333 (account)", "arn:aws:s3:::b", "https://w.amazon.com/x",
             "https://code.amazon.com/x", "https://quip-amazon.com/x", "a.corp.amazon.com", "i-0123456789abcdef0",
             "cr-0123456789abcdef0", "see V1234567890", "a\0b=10.1.2.3\0c=words"]
    assert flagged_lines(tmp_path, lines) == sorted(lines)


def test_lookalikes_raise_nothing_beyond_upstreams_scan(tmp_path):
    lines = ["2.21.1.0", "Built with Neuron 2.21.1.0.", "aws-neuronx-dkms 2.19.64.3", "nvidia-curand-cu12==10.3.5.147",
             'version = "10.3.5.147"', "nvidia-curand-cu12   10.3.5.147", "nvidia_curand_cu12-10.3.5.147-py3-none.whl",
             "opencv-python-4.10.0.84.tar.gz", "pkg@2.21.1.0", "section 3.2.1.4", "ROCm 6.4.43482.1", "XFree86 4.3.99.16",
             "1.3.6.1.4.1.311", "999.1.1.1", "127.0.0.1:8080", "0.0.0.0", "255.255.255.0", "http://169.254.169.254/latest",
             "https://docs.aws.amazon.com/ec2/", "[Trainium](https://aws.amazon.com/machine-learning/trainium/)",
             "https://www.amazon.com/", "arn:aws:iam::aws:policy/ReadOnly", '0.444455556666, "account"',
             '{"flops": 137438953472, "warnings": 0, "learning_rate": 1}', "sha256:" + "0123456789ab" * 5,
             "hf_hub_download(repo)", "ghp_TOKEN", "AKIA_PREFIX", "-----BEGIN PUBLIC KEY-----",
             "aws_secret_access_key = $KEY"]
    assert flagged_lines(tmp_path, lines) == []


def test_binary_files_drawings_and_git_raise_nothing(tmp_path):
    noise = random.Random(1).randbytes(20000).replace(b"\0", b"")
    files = {f"{VERSION}/ifmaps/a.bin": noise, "a.npz": zip_of({"a.npy": noise}), "logo.svg": '<path d="M45.2.33.7z"/>',
             "._a.py": noise, ".git/config": LEAK, ".git/i-0123456789abcdef0": "", f"{VERSION}/.git": LEAK,
             "wheels/neuronx_cc-2.21.1.0.whl": zip_of({})}
    files["catalog.dat"] = b"\xa9workGroup\x01\xa6depthU\xc2\xafglobalSplitUAlg\x40" * 100 + b"\xa82.21.1.0"
    assert found(nki(dataset(tmp_path, files))) == []


@pytest.mark.parametrize("rule, credential, secret", CREDENTIALS)
def test_a_credential_is_found_in_binary_data(tmp_path, rule, credential, secret):
    noise = random.Random(1).randbytes(200_000)
    # The second place straddles two of the pieces in which a file is read.
    blobs = {f"{at}.bin": noise[:at] + b"\0" + credential.encode() + b"\x94" + noise[at:] for at in (100, 65_525, 200_000)}
    files = blobs | {f"{name}.npz": zip_of({"a.npy": blob}) for name, blob in blobs.items()}
    files["settings.pickle"] = pickle.dumps({"key": credential, "weights": noise[:2000]})
    assert extra_errors(dataset(tmp_path, files)) == sorted((rule, name) for name in files)
    assert secret not in json.dumps(nki(tmp_path))


@needs_shared
def test_upstreams_script_raises_nothing(tmp_path):
    assert found(nki(dataset(tmp_path, {"tools/validate.py": (SHARED / "reference/nki_dataset.py").read_bytes()}))) == []


def test_the_config_and_the_registry_may_hold_what_they_forbid(tmp_path):
    config = "Zorbl\ni-0123456789abcdef0\nregistry: names\n"
    dataset(tmp_path, {".nkb_hygiene": config, "names/vexmoor.md": "**Customer**: Vexmoor\nV1234567890"})
    assert found(nki(tmp_path)) == []
    write_files(tmp_path, {"own.txt": config, "names/run.sh": "Vexmoor"})
    assert found(nki(tmp_path, "--hygiene-file", tmp_path / "own.txt")) == [(ELSEWHERE, "names/run.sh")]
    assert (ELSEWHERE, "README.md") in found(nki(write_files(tmp_path, {"README.md": LEAK}), "--registry-dir", tmp_path))


@pytest.mark.parametrize("rule, text, secret", CREDENTIALS, ids=[rule for rule, *_ in CREDENTIALS])
def test_a_credential_is_found_in_any_file_and_never_quoted(tmp_path, rule, text, secret):
    files = {f"{VERSION}/notes.md": text, "run.sh": f"export T='{text}'", "out.ipynb": json.dumps(f"log\n{text}")}
    assert extra_errors(dataset(tmp_path, files)) == sorted((rule, name) for name in files)
    report = nki(write_files(tmp_path, {MANIFEST: sample_text(MANIFEST).replace("rmsnorm_kernel", json.dumps(text))}))
    assert ("nki.entry-not-jit", MANIFEST) in found(report) and secret not in json.dumps(report)


@pytest.mark.parametrize("name, secret", [
    ("on-i-0123456789abcdef0.bin", "0123456789abcdef0"), ("run_10.1.2.3_a.log", "10.1.2.3"), ("for_Zorbl_v2/a.txt", "Zorbl"),
])
@pytest.mark.parametrize("folder", ["logs", VERSION])
def test_a_name_is_scanned_and_masked(tmp_path, folder, name, secret):
    dataset(tmp_path, {f"{folder}/{name}": "", ".nkb_hygiene": r"\bZorbl\b"})
    assert extra_errors(tmp_path) == [("nki.identifier-in-name", f"{folder}/[redacted]")]
    assert secret not in json.dumps(nki(tmp_path))


@pytest.mark.parametrize("mark", ["\ufeff", ""], ids=["marked", "unmarked"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_text_is_scanned(tmp_path, encoding, mark):
    leaky = {name: f"{mark}log\r\nV1234567890".encode(encoding) for name in (f"{FAMILY}/notes.md", "run.log")}
    dataset(tmp_path, leaky | {f"{FAMILY}/clean.md": f"{mark}Nothing here.".encode(encoding)})
    assert extra_errors(tmp_path) == [(ELSEWHERE, name) for name in leaky]
    assert [finding["line"] for finding in nki(tmp_path)["findings"]] == [2, 2]


def test_a_stray_nul_does_not_make_a_match_count_twice(tmp_path):
    assert found(nki(dataset(tmp_path, {f"{FAMILY}/a.md": "log\0 V1234567890"}))) == [("nki.ticket-id", f"{FAMILY}/a.md")]


def test_a_name_in_another_script_is_found_in_utf16(tmp_path):
    dataset(tmp_path, {".nkb_hygiene": "S\u00f8n\u5c71", "a.txt": "for S\u00f8n\u5c71".encode("utf-16")})
    assert extra_errors(tmp_path) == [(ELSEWHERE, "a.txt")]


def test_packed_text_is_scanned(tmp_path):
    files = {"a.log.gz": gzip.compress(LEAK.encode()), "b.log.bz2": bz2.compress(LEAK.encode()),
             "c.xz": lzma.compress(LEAK.encode()), "d.tgz": tar_of({"empty": "", "x/run.log": LEAK}),
             "e.zip": zip_of({"in.tar": tar_of({"run.log": "\n" + LEAK}, "w")})}
    dataset(tmp_path, files | {"f.zip": zip_of({"10.1.2.3/a": ""}), "g.gz": gzip.compress(b""), "h.tgz": tar_of({"a": "clean"})})
    assert extra_errors(tmp_path) == [(ELSEWHERE, name) for name in files] + [("nki.identifier-in-name", "f.zip")]
    assert "in 'in.tar/run.log', line 2" in json.dumps(nki(tmp_path))


def test_packed_text_that_cannot_be_reached_is_an_error(tmp_path):
    nested = b"text"
    for _ in range(4):
        nested = zip_of({"a.zip": nested})
    files = {"cut.gz": gzip.compress(random.Random(1).randbytes(9000).hex().encode())[:-900], "deep.zip": nested}
    assert extra_errors(dataset(tmp_path, files)) == [("nki.unscanned-text", name) for name in files]


def test_every_python_file_must_parse(tmp_path):
    names = [f"{FAMILY}/unused.py", f"{VERSION}/bench.py", f"{VERSION}/deps/a.py", f"{VERSION}/profile_1/a.py", "tools/a.py"]
    text = "x = 1\n" * 2000 + "y = (\n"
    deps = f"deps: [{{path: a.py, sha256: '{hashlib.sha256(text.encode()).hexdigest()}'}}]\n"
    dataset(tmp_path, dict.fromkeys(names, text) | {MANIFEST: sample_text(MANIFEST) + deps})
    assert extra_errors(tmp_path) == [("nki.python-syntax", name) for name in names]


@pytest.mark.parametrize("files, rule, path", [
    ({"dataset/rope/family.yml": "", "dataset/rope/v1/manifest.yaml": ""}, "nki.orphan-manifest",
     "dataset/rope/v1/manifest.yaml"),
    ({".nkb_hygiene": "registry: absent"}, "nki.registry-unavailable", "."),
    ({MANIFEST: sample_text(MANIFEST) + "family: rmsnorm\n"}, "nki.duplicate-key", MANIFEST),
    ({f"{VERSION}/results/hosts/inf2/timing.json": "{"}, "nki.other-host-result", f"{VERSION}/results/hosts/inf2/timing.json"),
    ({f"{FAMILY}/inputs.py": "make_inputs = __import__('os')"}, "nki.dynamic-import", f"{FAMILY}/inputs.py"),
])
def test_what_is_lost_or_left_unchecked_is_an_error(tmp_path, files, rule, path):
    assert extra_errors(dataset(tmp_path, files)) == [(rule, path)]


def test_a_dataset_without_schemas_fails(tmp_path):
    shutil.rmtree(dataset(tmp_path) / "schema")
    assert extra_errors(tmp_path) == [("nki.builtin-schema", ".")]


def test_a_link_outside_the_families_fails_only_if_it_hides_something(tmp_path):
    top = dataset(tmp_path / "top", {"docs/a.md": "", "../outside/a.md": ""})
    for name, destination in {"manual": "docs", "more": "../outside", "gone.sh": "absent"}.items():
        (top / name).symlink_to(destination)
    assert extra_errors(top) == [("input.unreadable", "gone.sh"), ("nki.linked-folder", "more")]


def test_a_virtual_environment_is_named_but_not_scanned(tmp_path):
    report = nki(dataset(tmp_path, {".venv/pyvenv.cfg": "", ".venv/lib/a.py": LEAK}))
    assert (report["status"], found(report)) == ("passed", [("nki.virtual-environment", ".venv")])


def test_datasets_beside_other_parts_keep_their_schemas(tmp_path):
    shutil.copytree(SAMPLES / "benchmarks", tmp_path / "results")
    dataset(tmp_path / "share/a")
    assert [(part["checker"], part["status"]) for part in check("auto", tmp_path)["parts"]][0] == ("nki-dataset", "passed")
    dataset(tmp_path / "share/b")
    parts = [part for part in check("auto", tmp_path)["parts"] if part["checker"] == "nki-dataset"]
    assert [(part["status"], part["summary"]["schemas"]) for part in parts] == [("passed", "tree")] * 2
