"""Taking a point, a night or a run out of benchmark history."""
import pytest
from support.history import alerts, day, level, nights, points
from support.operating import assert_sound, eventually
from support.pages import page, post
from support.results import primbench
from support.state import state

OUT, BACK = {"excluded": True}, {"excluded": False}


def counts(daemon):
    return [series["points"] for series in daemon.items("/series")]


def night(number):
    return {"from": day(number)[:10], "to": day(number)[:10]}


def test_one_point_of_a_backfill_leaves_and_returns(daemon):
    daemon.submit(nights({"a": [0.2] * 39 + [8], "b": [0.4] * 40}), recursive=True)
    series, before = daemon.items("/series")[0], [daemon.items("/series"), daemon.items("/trends")]
    route = f"/series/{series['id']}/points"
    assert [daemon.api("PATCH", route, OUT, **night(39))["changed"] for _ in range(2)] == [1, 0]
    assert counts(daemon) == [39, 40] and [point["noise_percent"] for point in points(daemon, series, excluded=True)] == [8]
    assert [(row["noisy"], row["total"], row["max"]) for row in daemon.items("/trends", last=1)] == [(0, 1, 0.4)]
    assert daemon.api("PATCH", route, BACK, run=99, **night(39))["changed"] == 0
    assert daemon.api("PATCH", route, BACK, **night(39))["changed"] == 1
    assert [daemon.items("/series"), daemon.items("/trends")] == before


def test_nights_leave_one_testbed_of_one_project_and_take_their_alert(daemon):
    values = {"a": level(30, 0.2) + level(4, 0.8)}
    for project, testbed in ("p", "one"), ("p", "two"), ("q", "one"):
        daemon.submit(nights(values), recursive=True, project=project, testbed=testbed)
    assert len(alerts(daemon)) == 3
    assert daemon.api("PATCH", "/trends", OUT, project="p", testbed="one", from_=day(30), to=day(33)) == {"changed": 4}
    assert counts(daemon) == [30, 34, 34] and [alert["run"] for alert in alerts(daemon)] == [3, 2]
    assert len(daemon.items("/trends", excluded=True)) == 4


def test_a_point_stays_out_until_both_it_and_its_run_are_taken_back(daemon):
    run = f"/runs/{daemon.submit(nights({'a': [0.2] * 3}), recursive=True)['id']}"
    for route, body, left in [("/series/1/points", OUT, [2]), (run, OUT, []), (run, BACK, [2]), (run, OUT, []),
                              ("/series/1/points", BACK, []), (run, BACK, [3]), ("/series/1/points", OUT, [2])]:
        daemon.api("PATCH", route, body, **({} if route == run else night(1)))
        assert counts(daemon) == left
    daemon.api("DELETE", run)
    daemon.get("/series/1", expect=404)


def test_excluding_a_run_that_sent_its_files_again_excludes_their_points(daemon):
    daemon.submit({"a.json": primbench({"a": 0.2})}, time=day(0))
    first, again = (daemon.submit({"a.json": primbench({"a": 8})}, time=day(1)) for _ in range(2))
    assert counts(daemon) == [2] and f"same files came with run {first['id']}" in page(daemon, again["url"]).text
    for run, body, left in (again, OUT, 1), (first, OUT, 1), (again, BACK, 1), (first, BACK, 2), (again, OUT, 1):
        daemon.api("PATCH", run["url"], body)
        assert counts(daemon) == [left] and len(daemon.items("/trends")) == left
    assert f"run {again['id']} , which is excluded" in page(daemon, first["url"]).text
    daemon.api("DELETE", again["url"])
    assert counts(daemon) == [2]
    again = daemon.submit({"a.json": primbench({"a": 8})}, time=day(1))
    daemon.api("DELETE", first["url"])
    assert counts(daemon) == [1] and "excluding it changes no chart or alert" in page(daemon, again["url"]).text
    assert_sound(daemon.data_dir / "kernelgate.db")


def test_a_run_that_sends_a_growing_folder_stands_only_for_what_was_new(daemon):
    daemon.submit(nights({"a": [0.2] * 5}), recursive=True)
    daemon.api("PATCH", daemon.submit(nights({"a": [0.2] * 6}), recursive=True)["url"], OUT)
    assert counts(daemon) == [5]


def test_a_point_whose_run_has_been_removed_has_no_dead_link_and_can_be_excluded(daemon):
    daemon.submit(nights({"a": level(20, 0.2)}), recursive=True)
    daemon.submit(nights({"a": level(9, 0.8)}, first=20, driver="7.0"), recursive=True)
    daemon.submit(nights({"a": [0.8]}, first=29, driver="7.0"), recursive=True)
    daemon.stop()
    daemon.flags += ["--keep-days", "30"]
    daemon.start()
    eventually(lambda: len(daemon.items("/runs")) == 1 and alerts(daemon))
    links = {link.get("href", "") for address in ("/series/1", "/series/1?across=branches", "/noise", "/alerts")
             for link in page(daemon, address).find("a")}
    assert {link for link in links if link.startswith("/runs/")} == {"/runs/3"}
    (link,) = [link for link in links if "at=2025-01-05" in link]
    assert "Measured Noise Time History 2025-01-05 00:00, run 1" in page(daemon, link.split("#")[0]).text
    assert daemon.api("PATCH", "/series/1/points", OUT, **night(4))["changed"] == 1 and counts(daemon) == [29]


@pytest.mark.parametrize("route, body, query, named", [
    ("/series/1/points", OUT, {"from": day(0)}, "to"), ("/series/1/points", {"excluded": 1}, night(0), "excluded"),
    ("/trends", OUT, night(0), "project"), ("/trends", OUT, {"project": "default"}, "from")])
def test_a_request_that_does_not_say_which_points_is_refused(daemon, route, body, query, named):
    daemon.submit(nights({"a": [0.2]}), recursive=True)
    assert named in daemon.api("PATCH", route, body, expect=400, **query)["detail"] and counts(daemon) == [1]


def test_only_an_administrator_of_the_project_excludes_points(daemon):
    daemon.submit(nights({"a": [0.2]}), recursive=True)
    stranger = daemon.create_token("admin", "other")
    daemon.api("PATCH", "/series/1/points", OUT, token=daemon.create_token("write"), expect=403, **night(0))
    daemon.api("PATCH", "/series/1/points", OUT, token=stranger, expect=404, **night(0))
    assert daemon.api("PATCH", "/trends", OUT, token=stranger, project="other", **night(0)) == {"changed": 0}
    assert counts(daemon) == [1]


def test_a_night_is_excluded_as_its_runs_and_takes_a_late_shard_but_no_second_try(daemon):
    def send(shard, number, clock, noise=0.2):
        return daemon.submit({f"{shard}.json": primbench({"a": noise, "b": noise}, algorithm=shard)},
                             time=day(number).replace("T00", f"T{clock}"))["id"]

    def press(excluded):
        assert post(daemon, f"/series/1/exclude?time={day(1).replace('T00', 'T23')}", {"excluded": excluded}).status == 303
        return [run["id"] for run in daemon.items("/runs") if run["excluded"]], state(daemon)

    send("early", 0, "23"), send("late", 1, "01")
    early, late = send("early", 1, "23", 8), send("late", 2, "01", 8)
    daemon.api("PATCH", "/series/2/points", OUT, **night(1))
    assert press("true") == ([late, early], "passing") and counts(daemon) == [1] * 4
    for address in "/noise", "/series", "/alerts":
        assert f"left out here: 2025-01-03 on MI300X, run {late}" in page(daemon, address).text
    assert "1 excluded point" in page(daemon, "/series/1").text

    last = send("last", 2, "03", 8)
    assert daemon.get(f"/runs/{last}")["excluded"] and len(daemon.items("/series", excluded=True)) == 2
    assert "All its points are excluded" in page(daemon, "/series", q="last").text
    assert not daemon.get(f"/runs/{send('late', 2, '05')}")["excluded"]
    daemon.api("PATCH", f"/runs/{last}", BACK)
    assert counts(daemon) == [1, 1, 1, 1, 2, 2]
    assert press("false") == ([], "failing") and counts(daemon) == [2, 1, 1, 1, 3, 3]
    assert_sound(daemon.data_dir / "kernelgate.db")
