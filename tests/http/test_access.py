"""Who may do what. The walks take their routes from the daemon's own table, so a new one cannot be left open."""
import json
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support import BUILD, SAMPLES, tar_of
from support.daemon import API, Daemon, kernelgated
from support.history import alerts, nights
from support.solutions import logic

ROUTES = json.loads(subprocess.run([BUILD / "tests/tools/list_routes"], capture_output=True, check=True).stdout)
ROLES = ["none", "read", "write", "admin"]
# The policy, stated apart from the table. Any other GET needs `read`, and any other method `admin`.
OPEN = r"/healthz|/sign-in|/sign-out|/static/.*"
SUBMITS = rf"{API}/runs"
# In every label, path and name of the project that others must not see.
PRIVATE = "zebra"
FINGERPRINT = "0" * 64
BODIES = {
    f"PATCH {API}/runs/{{id}}": {"excluded": True},
    f"PATCH {API}/series/{{id}}/points": {"excluded": False},
    f"PATCH {API}/alerts/{{id}}": {"state": "acknowledged"},
    f"PATCH {API}/projects/{{name}}": {"default_branch": "main"},
    f"POST {API}/waivers": {"project": PRIVATE, "fingerprint": FINGERPRINT, "reason": "none"},
}
FORM_FIELDS = {"reason": "none", "excluded": "true", "state": "acknowledged", "from": "0", "to": "0", "time": "0"}


def name_of(route):
    return f"{route['method']} {route['path']}"


def role_needed(route):
    if re.fullmatch(OPEN, route["path"]):
        return "none"
    return "read" if route["method"] == "GET" else "write" if re.fullmatch(SUBMITS, route["path"]) else "admin"


def names_a_resource(route):
    return "{" in route["path"] and not re.fullmatch(OPEN, route["path"])


def call(daemon, route, token, id_=999, method=None, **query):
    """With the default id, which names nothing, no request changes anything."""
    path = re.sub(r"\{\w+\}", PRIVATE if id_ == 1 else "nothing", route["path"].replace("{id}", str(id_)))
    if route["path"] == "/runs/{id}/waive":
        query["state"] = "new"
    if route["path"].endswith("/violation"):
        query["fingerprint"] = FINGERPRINT
    if route["path"] == "/sign-in" and route["method"] == "POST":
        return daemon.request("POST", path, f"token={daemon.token}", token=token, **query)
    if route["method"] != "GET" and not name_of(route).startswith(f"POST {API}/runs"):
        query = {name: value for name, value in FORM_FIELDS.items() if name in route["parameters"]} | query
    return daemon.request(method or route["method"], path, BODIES.get(name_of(route)) if id_ == 1 else None, token=token, **query)


def fill(daemon):
    """Gives the private project the run, violation, waiver, series and alert of id 1."""
    labels = {"project": PRIVATE, "suite": PRIVATE, "testbed": PRIVATE, "commit": PRIVATE}
    [finding] = daemon.submit({f"{PRIVATE}.yaml": logic(PRIVATE)}, **labels)["findings"]
    daemon.api("POST", "/waivers", {"project": PRIVATE, "fingerprint": finding["fingerprint"], "reason": PRIVATE})
    noise = [(0.2 if night < 30 else 0.9) + night % 3 / 200 for night in range(40)]
    daemon.submit(nights({PRIVATE: noise}), recursive=True, **labels)
    assert alerts(daemon)


def dump(daemon):
    with closing(sqlite3.connect(daemon.data_dir / "kernelgate.db")) as database:
        return list(database.iterdump())


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("access") / "data", validate=False)
    fill(daemon)
    yield daemon
    daemon.stop()


def test_the_table_follows_the_policy():
    assert len(ROUTES) > 25
    assert {name_of(route): route["access"] for route in ROUTES} == {name_of(route): role_needed(route) for route in ROUTES}


@pytest.mark.parametrize("public", [False, True], ids=["closed", "public-read"])
def test_each_route_admits_the_roles_that_it_should(start_daemon, public):
    daemon = start_daemon(*["--public-read"] * public, validate=False)
    revoked = daemon.create_token("admin", name="gone")
    callers = [(role, daemon.create_token(role), 403) for role in ROLES[1:]]
    sessions = {token: daemon.sign_in(token) for token in [revoked, *(token for _, token, _ in callers)]}
    kernelgated("token", "revoke", "--data-dir", daemon.data_dir, "--name", "gone")
    callers += [("read" if public else "none", None, 401), ("none", "kg_" + "0" * 64, 401), ("none", revoked, 401)]
    for route in ROUTES:
        for role, token, refusal in callers:
            admitted = ROLES.index(role) >= ROLES.index(role_needed(route))
            ways = [{"token": token}]
            if route["method"] == "GET":
                ways.append({"token": token, "method": "HEAD"})
            # Signing in or out would end the session that the other routes need.
            if token in sessions and (role != "none" or not public) and not route["path"].startswith("/sign-"):
                ways.append({"token": None, "headers": sessions[token]})
            for way in ways:
                status = call(daemon, route, **way).status
                assert status not in (401, 403, 500) if admitted else status == refusal, (name_of(route), role, way)


def test_another_projects_token_sees_and_changes_nothing(filled):
    stranger = filled.create_token("admin", "other")
    before = dump(filled)
    for route in (route for route in ROUTES if role_needed(route) != "none"):
        reply = call(filled, route, stranger, 1)
        if names_a_resource(route):
            assert reply.status == 404, name_of(route)
        elif name_of(route) in BODIES or route["path"] == "/metrics":
            assert reply.status == 403, name_of(route)
        if not re.search(r"\{(?!id)", route["path"]):  # such a reply may repeat the address
            assert PRIVATE not in reply.text, name_of(route)
        if "project" in route["parameters"]:
            assert call(filled, route, stranger, 1, project=PRIVATE).status == 403, name_of(route)
    assert dump(filled) == before


def test_the_projects_own_token_finds_all_that_the_stranger_did_not(start_daemon):
    daemon = start_daemon(validate=False)
    fill(daemon)
    owner = daemon.create_token("admin", PRIVATE)
    # What takes a run out of history goes last, but for what removes the project.
    for route in sorted(ROUTES, key=lambda each: (name_of(each) == f"DELETE {API}/projects/{{name}}", each["method"] != "GET",
                                                  "/runs/" in each["path"], each["method"] == "DELETE")):
        id_ = 1
        # Several routes waive and withdraw, so each starts with no waiver standing but the one that it needs.
        if route["method"] != "GET" and "waive" in route["path"]:
            for waiver in daemon.items("/waivers"):
                daemon.request("DELETE", f"{API}/waivers/{waiver['id']}")
            if "/waivers/" in route["path"]:
                id_ = daemon.api("POST", "/waivers", BODIES[f"POST {API}/waivers"])["id"]
        if names_a_resource(route):
            assert call(daemon, route, owner, id_).status < 400, name_of(route)


def test_a_parameter_cannot_reach_another_projects_run(filled):
    token = filled.create_token("write", "neighbour")
    run = filled.submit({f"{PRIVATE}.yaml": logic(PRIVATE)}, token=token, suite=PRIVATE, base="main", base_commit=PRIVATE)
    assert (run["project"], run["baseline"], run["counts"]["waived"]) == ("neighbour", None, 0)
    assert [project["name"] for project in filled.items("/projects", token=token)] == ["neighbour"]
    for route in (route for route in ROUTES if "against" in route["parameters"]):
        assert call(filled, route, token, run["id"], against=1).status == 404, name_of(route)


def test_an_idempotency_key_does_not_cross_projects(daemon):
    body, key = tar_of({"a.yaml": logic()}), {"Idempotency-Key": "same"}
    runs = [daemon.submit(body, headers=key, token=daemon.create_token("write", project)) for project in "ab"]
    assert [run["project"] for run in runs] == ["a", "b"]


def test_another_site_cannot_act_through_the_cookie(filled):
    cookie = filled.sign_in()
    for route in (route for route in ROUTES if route["method"] != "GET"):
        for origin in "https://example.org", "null", filled.url + "0":
            assert call(filled, route, None, headers=cookie | {"Origin": origin}).status == 403, name_of(route)
        assert call(filled, route, None, headers=cookie | {"Origin": filled.url}).status != 403, name_of(route)


def test_no_auth_refuses_a_foreign_host_or_origin(start_daemon):
    daemon = start_daemon("--no-auth", validate=False)
    for route in ROUTES:
        assert call(daemon, route, None, headers={"Host": f"localhost:{daemon.port}"}).status not in (401, 403)
        for headers in {"Host": "example.org"}, {"Host": "127.0.0.1.example.org"}, {"Origin": "http://example.org"}:
            assert call(daemon, route, None, headers=headers).status == 403, name_of(route)


def test_no_auth_is_refused_off_loopback(tmp_path):
    done = kernelgated("--no-auth", "--listen", "0.0.0.0:0", "--data-dir", tmp_path)
    assert done.returncode == 1 and "loopback" in done.stderr and not done.stdout


def test_tokens_are_made_listed_and_revoked_while_serving(daemon):
    def token(*arguments):
        return kernelgated("token", *arguments, "--data-dir", daemon.data_dir)

    old, new = (daemon.create_token("write", "team/lib", "ci") for _ in range(2))
    assert re.fullmatch("kg_[0-9a-f]{64}", old) and daemon.submit(SAMPLES / "logic/good", token=old)["project"] == "team/lib"
    assert token("revoke", 2).returncode == 0 and token("revoke", 2).returncode == 1
    assert [daemon.request("GET", f"{API}/runs", token=each).status for each in (old, new)] == [401, 200]
    rows = [line.split() for line in token("list").stdout.splitlines()[1:]]
    assert [(*row[:4], row[5] != "-") for row in rows] == [
        ("1", "admin", "admin", "-", False), ("2", "ci", "write", "team/lib", True), ("3", "ci", "write", "team/lib", False)]
    stored = b"".join(path.read_bytes() for path in daemon.data_dir.glob("kernelgate.db*")) + daemon.log.encode()
    assert not [each for each in (old, new, daemon.token) if each[3:].encode() in stored]


def test_the_first_token_is_private_and_stays_revoked(tmp_path):
    daemon = Daemon(tmp_path / "data", validate=False)
    try:
        assert (daemon.data_dir / "admin.token").stat().st_mode & 0o777 == 0o600
        assert kernelgated("token", "revoke", "--data-dir", daemon.data_dir, "--name=admin").returncode == 0
        daemon.stop()
        daemon.start()
        assert daemon.request("GET", f"{API}/runs").status == 401
    finally:
        daemon.stop()


@pytest.mark.parametrize("arguments, status, words", [
    ("create --role=read", 2, "--name"), ("create --name=a --role=none", 2, "--role"), ("revoke", 2, "one id"),
    ("create --name=a\x1b[2J --role=read", 2, "printable"), ("create --name=a --role=read --project=", 2, "needs a value"),
    ("create --name=a --role=read --expires=2020-01-01", 2, "future"), ("create --name=a --role=read --expires=90", 2, "90d"),
    ("create --name=a --role=admin --pull-requests-only", 2, "--role write"),
    ("create --name=a --role=read", 1, "kernelgate.db"), ("revoke 1", 1, "kernelgate.db"),
    ("list", 1, "kernelgate.db"), ("rotate", 2, "create, list, revoke"),
])
def test_a_mistaken_token_command_says_why_and_makes_nothing(tmp_path, arguments, status, words):
    done = kernelgated("token", *arguments.split(), "--data-dir", tmp_path / "data")
    assert (done.returncode, done.stdout) == (status, "") and words in done.stderr and not (tmp_path / "data").exists()


@pytest.mark.parametrize("command", ["token create --name=a --role=read", "token list", "backup copy.db"])
def test_a_folder_that_no_daemon_has_used_gets_no_database(tmp_path, command):
    done = kernelgated(*command.split(), "--data-dir", tmp_path)
    assert (done.returncode, done.stdout) == (1, "") and "--data-dir" in done.stderr and not list(tmp_path.iterdir())


def test_the_log_has_a_line_a_request_and_nothing_that_the_client_wrote(start_daemon):
    daemon = start_daemon(validate=False)
    for route in ROUTES:
        call(daemon, route, daemon.token, headers={"Cookie": f"kernelgate={PRIVATE}", "User-Agent": PRIVATE}, project=PRIVATE)
    daemon.request("GET", f"/{PRIVATE}", token=PRIVATE)
    daemon.request(PRIVATE, f"{API}/runs")
    assert PRIVATE not in daemon.log and daemon.token not in daemon.log
    assert len(re.findall(r" \d{3} \d+ ms ", daemon.log)) == len(ROUTES) + 2
    assert re.search(rf"GET {API}/runs 200 \d+ ms admin\n", daemon.log)
