"""Tokens that expire, and tokens that are held to pull requests."""
import time
from datetime import datetime

from support import tar_of
from support.daemon import API, kernelgated
from support.operating import eventually
from support.parts import folders, two_libraries
from support.results import primbench
from support.solutions import logic


def for_pull_requests(daemon):
    return daemon.create_token("write", more_flags=["--pull-requests-only"])


def test_a_token_works_until_it_expires_and_then_says_so(daemon):
    token = daemon.create_token("read", more_flags=[f"--expires={int(time.time()) + 3}"])
    assert daemon.items("/runs", token=token) == []
    eventually(lambda: daemon.request("GET", f"{API}/runs", token=token).status == 401)
    assert "expired at" in daemon.get("/runs", token=token, expect=401)["detail"]
    assert "expired at" in daemon.request("POST", "/sign-in", f"token={token}", token=None).text


def test_the_list_gives_each_tokens_expiry_and_branches(daemon):
    daemon.create_token("write", more_flags=["--expires=90d", "--pull-requests-only"])
    daemon.create_token("read", more_flags=["--expires=2999-01-01"])
    listing = kernelgated("token", "list", "--data-dir", daemon.data_dir).stdout
    head, first, held, dated = (line.split()[-2:] for line in listing.splitlines())
    assert (head, first, held[-1], dated) == (["EXPIRES", "BRANCHES"], ["-", "-"], "pr/*", ["2999-01-01T00:00:00Z", "-"])
    assert abs(datetime.strptime(held[-2], "%Y-%m-%dT%H:%M:%S%z").timestamp() - time.time() - 90 * 24 * 3600) < 600


def test_a_token_for_pull_requests_sends_runs_to_no_other_branch(daemon):
    token, body = for_pull_requests(daemon), tar_of({"a.yaml": logic()})
    for way in {"token": token}, {"token": None, "headers": daemon.sign_in(token)}:
        for method in "POST", "PUT":
            for branch in None, "", "main", "tag/1", "pr", "PR/1", "main/pr/1":
                assert "pr/" in daemon.api(method, "/runs", body, branch=branch, base="pr/1", expect=403, **way)["detail"]
    assert daemon.items("/runs") == []
    assert daemon.submit(body, token=token, branch="pr/1", base="main")["status"] == "passed"


def test_a_token_for_pull_requests_leaves_main_as_it_is(daemon):
    token, results = for_pull_requests(daemon), {"copy.json": primbench({"a": 0.1})}
    main = daemon.submit({"a.yaml": logic("x")}, commit="1")
    daemon.submit(results, suite="noise")

    def of_main():
        return [daemon.items(path, branch="main") for path in ("/runs", "/violations", "/series")], daemon.items("/waivers")

    before = of_main()
    request = {"token": token, "branch": "pr/1", "base": "main"}
    daemon.submit({"a.yaml": logic("y")}, commit="1", headers={"Idempotency-Key": "build-2"}, **request)
    daemon.submit({"copy.json": primbench({"a": 0.2})}, suite="noise", **request)
    for method, path, body in (("POST", "/waivers", {"run": main["id"], "reason": "r"}), ("DELETE", f"/runs/{main['id']}", None),
                               ("PATCH", f"/runs/{main['id']}", {"excluded": True})):
        daemon.api(method, path, body, token=token, expect=403)
    assert of_main() == before
    following = daemon.submit({"a.yaml": logic("x")}, commit="2", headers={"Idempotency-Key": "build-2"})
    assert (following["baseline"], following["counts"]["new"]) == (main["id"], 0)


def test_a_pull_request_cannot_take_a_part_of_main_away_from_its_history(daemon):
    alone = [{name: data for name, data in two_libraries(1).items() if name.startswith(folder)} for folder in folders()]
    main = daemon.submit(alone[1])
    daemon.submit(alone[0], token=for_pull_requests(daemon), branch="pr/1", base="main")
    assert [part["suite"] for part in daemon.items("/runs", branch="pr/1")] == [main["suite"]]
    assert daemon.submit(two_libraries(1))["counts"]["new"] == 0
