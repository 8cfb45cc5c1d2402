"""nki-dataset in the daemon: no secret is shown, logged or stored, and no submitted code runs."""
import json
import os
import signal
import subprocess
import sys

import pytest
from support import TOP, check, kernelgate, tar_of, write_files
from support.daemon import API
from support.nki import (CREDENTIALS, FAMILY, MANIFEST, cases_with_secrets, dataset, found, report_formats, sample_text,
                         writing_inputs)
from support.operating import hold_worker, spooled
from support.packages import package_of
from support.solutions import SLOW

NAME = "Zebracorp"
NOTES = f"{FAMILY}/notes.md"
NKI = "nki-dataset"


def assert_kept_nowhere(daemon, secrets):
    """While it serves, so the WAL is searched too."""
    assert (daemon.data_dir / "kernelgate.db-wal").stat().st_size > 0 and not spooled(daemon)
    places = {path.name: path.read_bytes() for path in [daemon.log_file, *daemon.data_dir.iterdir()] if path.is_file()}
    for run in daemon.items("/runs"):
        for form in report_formats():
            reply = daemon.request("GET", f"{API}/runs/{run['id']}", format=form)
            assert reply.status == 200
            places[f"run {run['id']} as {form}"] = reply.body
        places[run["url"]] = daemon.request("GET", run["url"]).body
    places["violations"] = daemon.request("GET", f"{API}/violations", limit=1000).body
    places["metrics"] = daemon.request("GET", "/metrics").body
    assert not [(place, secret) for place, content in places.items() for secret in secrets
                if secret.lower().encode() in content.lower()]


def test_no_secret_of_a_conformance_case_is_kept(start_daemon, tmp_path):
    cases, unpacked = TOP / "tests/conformance", tmp_path / "cases"
    subprocess.run([sys.executable, cases / "run", "--unpack", unpacked, cases / f"{NKI}.jsonl"], check=True)
    assert cases_with_secrets()
    # One case's secret may be another's plain word, so each has a daemon of its own.
    for case in cases_with_secrets():
        daemon = start_daemon("--allow-path", unpacked, validate=False)
        top = unpacked / NKI / case["name"]
        absolute = {name: top / value if name.endswith(("-file", "-dir")) else value for name, value in case["options"].items()}
        for run in (daemon.submit(top, checker=NKI, target=".", **case["options"]),
                    daemon.submit(path=top, checker=NKI, **absolute)):
            assert run["status"] == case["expect"]["status"]
        assert_kept_nowhere(daemon, case["expect"]["absent"])
        daemon.stop()


@pytest.mark.parametrize("checker", [NKI, "auto"])
def test_no_part_of_a_request_keeps_a_secret(start_daemon, tmp_path, checker):
    top = tmp_path / "top"
    root = dataset(top / NAME, {".nkb_hygiene": NAME, f"{FAMILY}/{NAME}.md": NAME, f"{NAME}.txt": NAME,
                                f"{NAME}-names/README.md": ""})
    daemon = start_daemon("--allow-path", top)
    options = {"hygiene_file": f"{NAME}/{NAME}.txt", "registry_dir": f"{NAME}/{NAME}-names", "schema_dir": f"{NAME}/schema"}

    def submit(*source, **query):
        return daemon.submit(*source, checker=checker, **query)

    checked = [submit(top), submit(top, target=NAME, **options), submit(tar_of(root), filename=f"{NAME}.tgz"), submit(path=root),
               submit(path=top, target=NAME, **{name: top / value for name, value in options.items()})]
    assert {run["status"] for run in checked} == {"failed"} and checked[1]["suite"] == checked[1]["target"] == "[redacted]"

    stored = package_of(write_files(tmp_path / "zip", {NAME: "x"}), "zip")
    (top / f"{NAME}.tar").write_bytes(tar_of({f"/{NAME}": ""}))
    unchecked = [submit({f"../{NAME}": ""}), submit({NAME: "", f"{NAME}/a": ""}, target=NAME), submit(path=top / f"{NAME}.tar"),
                 submit(stored.replace(NAME.encode(), NAME.upper().encode(), 1)),
                 submit(top, target=NAME, hygiene_file=f"{NAME}/no")]
    if checker == "auto":
        unchecked += [submit(top, target=f"{NAME}/schema"), submit(b"text", filename=NAME),
                      submit(top, target=NAME, architecture="all")]
    assert {run["status"] for run in unchecked} == {"error"} and "at entry 1" in unchecked[0]["error"]
    submit(top, imports=NAME, expect=400)
    submit(path=f"/{NAME}", expect=403)
    assert_kept_nowhere(daemon, [NAME])


def test_no_credential_is_kept_and_a_request_cannot_hide_one(daemon, tmp_path):
    secrets = [secret for _, _, secret in CREDENTIALS] + [NAME]
    values = [text for _, text, _ in CREDENTIALS]
    files = {MANIFEST: sample_text(MANIFEST) + f"customer: {NAME}\nnotes: {json.dumps(values)}\n",
             ".nkb_hygiene": r"customer: \w+",
             "schema/manifest.schema.json": '{"properties": {"customer": false, "notes": {"items": {"type": "null"}}}}',
             f"logs/run_{values[0]}_1.log": "\n".join(values).encode("utf-16")}
    root = dataset(tmp_path / "set", files)
    assert {rule for rule, _ in found(daemon.submit(root))} >= {rule for rule, _, _ in CREDENTIALS} | {"nki.manifest-schema"}
    assert "nki.aws-key" in dict(found(daemon.submit(root, extra_checks="off")))
    assert_kept_nowhere(daemon, secrets)


@pytest.mark.parametrize("target", [".", "bench", "bench/dataset"])
def test_submit_finds_what_check_finds(daemon, tmp_path, target):
    top = tmp_path / "top"
    files = {".nkb_hygiene": f"{NAME}\nregistry: names", "names/a.md": "**Customer**: Okapi", "README.md": "Okapi",
             "dataset/run.sh": "ssh 10.1.2.3", "tools/a.py": "x = (", ".git/config": NAME, "../notes.txt": NAME}
    root = dataset(top / "bench", files)
    (root / "schema").symlink_to((root / "schema").rename(tmp_path / "schemas"))
    (root / "latest").symlink_to("dataset")
    (root / "elsewhere").symlink_to(tmp_path / "schemas")
    done = kernelgate("submit", "auto", target, "--server", daemon.url, "--format=json", cwd=top,
                      env={"KERNELGATE_TOKEN": daemon.token})
    expected = found(check("auto", target, cwd=top))
    assert found(json.loads(done.stdout)) == expected and len(expected) == {".": 5, "bench": 4, "bench/dataset": 1}[target]


def test_the_suite_that_submit_makes_from_a_path_is_masked(daemon, tmp_path):
    dataset(tmp_path / "sets" / NAME, {".nkb_hygiene": NAME})
    done = kernelgate("submit", "auto", f"sets/{NAME}", "--server", daemon.url, cwd=tmp_path,
                      env={"KERNELGATE_TOKEN": daemon.token})
    assert done.returncode == 0 and NAME not in done.stdout + done.stderr
    assert [run["suite"] for run in daemon.items("/runs")] == ["sets/[redacted]"]
    assert_kept_nowhere(daemon, [NAME])


def test_a_run_that_is_queued_cancelled_or_killed_keeps_no_secret(start_daemon, tmp_path):
    daemon = start_daemon("--workers", 1)
    killed = daemon.submit(SLOW, target=NAME, wait=0)
    worker = hold_worker(daemon)
    queued = daemon.submit(dataset(tmp_path / "top" / NAME).parent, checker=NKI, target=NAME, suite=NAME, wait=0, expect=202)
    daemon.api("DELETE", f"/runs/{queued['id']}")
    os.kill(worker, signal.SIGKILL)
    assert daemon.get(f"/runs/{killed['id']}", wait=60)["status"] == "error"
    assert_kept_nowhere(daemon, [NAME])


@pytest.mark.parametrize("way", ["pattern", "registry-dir", "relative", "home", "linked"])
def test_the_operators_names_apply_to_every_run_and_a_request_only_adds(start_daemon, tmp_path, monkeypatch, way):
    hygiene = {"pattern": NAME, "relative": "registry: ../names", "home": "registry: ~/names", "linked": "registry: ../links"}
    write_files(tmp_path, {"names/first.md": f"**Customer**: {NAME}\n", "links/README.md": "",
                           "policy/real": hygiene.get(way, "")})
    (tmp_path / "links/first.md").symlink_to("../names/first.md")
    (tmp_path / "policy/hygiene").symlink_to("real")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    daemon = start_daemon("--allow-path=.", *(["--hygiene-file=policy/hygiene"] if way in hygiene else ["--registry-dir=names"]))
    root = dataset(tmp_path / "set", {NOTES: f"{NAME}\nOkapi\n", "extra": "Okapi", "empty/README.md": ""})

    def lines(run):
        assert found(run)
        return [finding["line"] for finding in run["findings"]
                if (finding["rule"], finding["path"]) == ("nki.confidential-name", NOTES)]

    assert lines(daemon.submit(root)) == lines(daemon.submit(path=root, checker=NKI)) == [1]
    assert lines(daemon.submit(root, hygiene_file="extra", registry_dir="empty")) == [1, 2]
    assert_kept_nowhere(daemon, [NAME, "Okapi"])


def test_a_run_fails_when_the_operators_names_are_gone(start_daemon, tmp_path):
    write_files(tmp_path, {"hygiene": "registry: names"})
    daemon = start_daemon("--hygiene-file", tmp_path / "hygiene")
    assert "no such registry" in daemon.submit(dataset(tmp_path / "set"))["error"]
    (tmp_path / "hygiene").unlink()
    assert "the server's hygiene-file" in daemon.submit(tmp_path / "set")["error"]


@pytest.mark.parametrize("checker", [NKI, "auto"])
def test_submitted_code_never_runs(start_daemon, tmp_path, checker):
    root = dataset(tmp_path / "set", {f"{FAMILY}/inputs.py": writing_inputs(tmp_path / "marker")})
    daemon = start_daemon("--allow-path", root)
    for source, path in (root, None), (None, root):
        assert "imports" in daemon.submit(source, path=path, checker=checker, imports="execute", expect=400)["detail"]
        run = daemon.submit(source, path=path, checker=checker)
        assert (run["status"], run["summary"]["imports"]) == ("passed", "static")
    assert len(daemon.items("/runs")) == 2 and not list(tmp_path.rglob("marker"))
