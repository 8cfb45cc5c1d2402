"""The upload page, in Chromium."""
import json
import os
import shutil

import pytest
from support import SAMPLES, kernelgate, tar_of, workloads, write_files
from support.solutions import logic

pytestmark = pytest.mark.slow
BROKEN = SAMPLES / "logic/broken"


def drop(browser, *paths):
    """Drags from the desktop onto the page."""
    for step in "dragEnter", "dragOver", "drop":
        browser.driver.execute_cdp_cmd("Input.dispatchDragEvent", {
            "type": step, "x": 600, "y": 250, "data": {"items": [], "files": [*map(str, paths)], "dragOperationsMask": 1}})
    browser.until(browser.find("button.primary").is_enabled)


def check(browser, daemon):
    """Sends the form, and gives the run whose page opens."""
    browser.press("Check")
    return daemon.get("/runs/" + browser.driver.current_url.rsplit("/", 1)[1], wait=60)


def submit(daemon, folder, *flags):
    environment = {"PATH": os.environ["PATH"], "KERNELGATE_TOKEN": daemon.token, "KERNELGATE_SERVER": daemon.url}
    return json.loads(kernelgate("submit", "auto", folder, "--format=json", *flags, env=environment).stdout)


def fingerprints(run):
    return [(finding["path"], finding["fingerprint"]) for finding in run["findings"]]


def new_and_fixed(run):
    return run["counts"]["new"], run["counts"]["fixed"]


@pytest.mark.parametrize("way", ["dropped", "chosen"])
def test_a_folder_gets_submits_fingerprints_and_leaves_main_alone(browser, daemon, tmp_path, way):
    tree = shutil.copytree(BROKEN, tmp_path / "checkout/Logic")
    write_files(tree, {f'gfx942/{"long " * 30}/"größe".yaml': logic("a"), "empty.txt": "", ".git/a.yaml": "["})
    main = submit(daemon, tree, "--project=blas", "--branch=main")
    submit(daemon, SAMPLES / "logic/good", "--project=blas", "--branch=main")
    violations = daemon.items("/violations", branch="main")
    browser.sign_in(daemon, "/upload")
    if way == "dropped":
        drop(browser, tree)
    else:
        browser.find("[webkitdirectory]").send_keys(str(tree))
    browser.until(lambda: "Logic, 4 files" in browser.text)
    assert "compared with main" in browser.text
    trial = check(browser, daemon)
    assert fingerprints(trial) == fingerprints(main) and len(fingerprints(main)) > 4
    assert (trial["baseline"], new_and_fixed(trial), trial["gate"]) == (main["id"], (0, 0), "passed")
    assert daemon.items("/violations", branch="main") == violations
    assert submit(daemon, tree, "--project=blas", "--branch=pr/1", "--base=main", "--gate=new")["gate"] == "passed"


def test_a_trial_shows_what_a_copy_adds_to_the_default_branch(browser, daemon, tmp_path):
    daemon.submit({"a.yaml": logic("old", "mended")}, project="blas", branch="develop")
    violations = daemon.items("/violations", branch="develop")
    browser.sign_in(daemon, "/upload", daemon.create_token("write", "blas", more_flags=["--pull-requests-only"]))
    drop(browser, write_files(tmp_path / "copy", {"a.yaml": logic("old"), "b.yaml": logic("added")}))
    trial = check(browser, daemon)
    assert (trial["base"], new_and_fixed(trial), trial["gate"]) == ("develop", (1, 1), "failed")
    assert daemon.items("/violations", branch="develop") == violations


def test_on_main_a_tree_continues_its_history_and_loose_files_fix_nothing(browser, daemon, tmp_path):
    main = daemon.submit(BROKEN, suite="library/logic")
    (tmp_path / "logic.tar.gz").write_bytes(tar_of(BROKEN))
    loose = write_files(tmp_path / "loose", {"a.yaml": logic(), "b.yaml": logic(padding=1)})
    browser.sign_in(daemon, "/")
    for paths in [BROKEN], [tmp_path / "logic.tar.gz"], [*loose.iterdir()]:
        browser.driver.get(daemon.url + "/upload")
        drop(browser, *paths)
        browser.find("[name=branch]").send_keys("main")
        assert "newest run of main" in browser.text
        run = check(browser, daemon)
        assert (run["branch"], run["base"], new_and_fixed(run)) == ("main", None, (0, 0))
        assert run["suite"] == ("a.yaml b.yaml" if len(paths) == 2 else "library/logic")
    assert len(daemon.items("/violations", state="open")) == len(main["findings"])


def test_two_files_of_one_name_are_refused_and_the_name_is_spelt_out(browser, daemon, tmp_path):
    write_files(tmp_path, {"good/a\u202e.yaml": logic(), "bad/a\u202e.yaml": logic("x")})
    browser.sign_in(daemon, "/upload")
    browser.find("[multiple]").send_keys("\n".join(f"{tmp_path}/{folder}/a\u202e.yaml" for folder in ("good", "bad")))
    browser.until(lambda: "Two files are called a\\u202e.yaml." in browser.find("[role=alert]").text)
    assert not browser.find("button.primary").is_enabled()


def test_the_form_works_after_going_back(browser, daemon):
    browser.sign_in(daemon, "/upload")
    drop(browser, BROKEN)
    check(browser, daemon)
    browser.driver.back()
    browser.until(lambda: "Checking" not in browser.text and "This is a trial" in browser.text)
    assert browser.find("button.primary").is_enabled() == ("2 files" in browser.text)
    drop(browser, BROKEN)
    assert check(browser, daemon)["id"] == 2


def test_a_refused_upload_says_why_and_can_be_tried_again(browser, start_daemon):
    daemon = start_daemon("--max-upload-bytes=100")
    browser.sign_in(daemon, "/upload")
    drop(browser, BROKEN / "gfx950/hgemm.yaml")
    for words in "--max-upload-bytes", "Sign in in a new tab":
        browser.find("button.primary").click()
        browser.until(lambda: words in browser.find("[role=alert]").text)
        assert browser.find("button.primary").is_enabled() and "hgemm.yaml" in browser.text
        browser.driver.delete_all_cookies()
    assert len(browser.console_errors()) == 2


@pytest.mark.parametrize("name", ["rocm", "rocm.tar.gz"])
def test_a_workload_goes_with_a_folder_or_an_archive(browser, daemon, tmp_path, name):
    write_files(tmp_path / "rocm", workloads.library())
    write_files(tmp_path, {"rocm.tar.gz": tar_of(workloads.library()), "my model.log": workloads.call("i8", m=1)})
    browser.sign_in(daemon, "/upload")
    drop(browser, tmp_path / name)
    browser.find("#workload").send_keys(str(tmp_path / "my model.log"))
    run = check(browser, daemon)
    assert [(finding["rule"], finding["path"]) for finding in run["findings"]] == [("workload.unserved", "my model.log")]
    assert "i8/i8/i32/i32" in browser.find("main").text
