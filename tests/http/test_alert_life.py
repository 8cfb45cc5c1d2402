"""How an alert is acknowledged, follows its step, and resolves."""
import math
import os
import random

import pytest
from support.history import SIGMA, add_night, alerts, day, level, nights, trends
from support.pages import page, post
from support.results import timings


def states(daemon, **query):
    return [(alert["commit"], alert["state"]) for alert in alerts(daemon, **query)]


def acknowledge(daemon, alert, **filters):
    return daemon.api("PATCH", f"/alerts/{alert['id']}", {"state": "acknowledged"}, **filters)


def nightly(daemon, first, series):
    """Each night is a run, and is analysed before the next."""
    runs = []
    for night, values in enumerate(zip(*series.values()), first):
        runs.append(add_night(daemon, night, dict(zip(series, values))))
        alerts(daemon)
    return runs


def test_an_alert_resolves_when_all_its_series_have_recovered(daemon):
    daemon.submit(nights({name: level(30, 0.2, name) + level(8, 0.8, name) for name in "ab"}), recursive=True)
    (alert,) = alerts(daemon)
    assert (alert["last_good"], alert["commit"], alert["recovery"]) == ({"run": 1, "time": day(29), "commit": "c29"}, "c30", None)
    assert "commits c29..c30" in trends(daemon).stdout and "Commits c29..c30" in page(daemon, "/alerts").text

    nightly(daemon, 38, {"a": level(5, 0.2), "b": level(5, 0.4)})
    (alert,) = alerts(daemon, state="open")
    assert [(change["specialization"], change["state"]) for change in alert["changes"]] == [("b", "open"), ("a", "resolved")]
    assert trends(daemon, "--fail-on-alert").returncode == 1

    runs = nightly(daemon, 43, {"a": level(5, 0.2), "b": level(5, 0.2)})
    (resolved,) = alerts(daemon, state="resolved")
    assert (resolved["id"], resolved["recovery"]) == (alert["id"], {"run": runs[0]["id"], "time": day(43), "commit": "c43"})
    assert trends(daemon, "--fail-on-alert").returncode == 0 and alerts(daemon, state="open") == []
    assert "Recovered 2025-02-13" in page(daemon, "/alerts", state="resolved").text

    nightly(daemon, 48, {"a": level(4, 0.8), "b": level(4, 0.2)})
    assert states(daemon) == [("c48", "open"), ("c30", "resolved")]


def test_a_step_that_lasted_three_nights_resolves_and_stays_on_record(daemon):
    daemon.submit(nights({"a": level(30, 0.2)}), recursive=True)
    nightly(daemon, 30, {"a": level(3, 0.8)})
    assert states(daemon) == [("c30", "open")]
    nightly(daemon, 33, {"a": level(8, 0.2)})
    assert states(daemon) == [("c30", "resolved")] and alerts(daemon)[0]["recovery"]["commit"] == "c33"


def test_of_two_steps_only_the_one_that_was_undone_resolves(daemon):
    daemon.submit(nights({"a": level(20, 0.1) + level(10, 0.3) + level(10, 0.9) + level(10, 0.3, 1)}), recursive=True)
    assert states(daemon) == [("c30", "resolved"), ("c20", "open")]


def test_excluding_a_recovery_opens_the_alert_again(daemon):
    daemon.submit(nights({"a": level(30, 0.2) + level(8, 0.8)}), recursive=True)
    run = daemon.submit(nights({"a": level(6, 0.1)}, first=38), recursive=True)
    assert states(daemon) == [("c30", "resolved")]
    daemon.api("PATCH", f"/runs/{run['id']}", {"excluded": True})
    assert states(daemon, state="open") == [("c30", "open")]


@pytest.mark.parametrize("good_nights", [0, 3])
def test_a_step_after_excluded_runs_is_not_born_acknowledged(daemon, good_nights):
    daemon.submit(nights({"a": level(30, 0.2)}), recursive=True)
    runs = nightly(daemon, 30, {"a": level(4, 0.8)})
    acknowledge(daemon, alerts(daemon)[0])
    for run in runs:
        daemon.api("PATCH", f"/runs/{run['id']}", {"excluded": True})
        alerts(daemon)
    nightly(daemon, 41 - good_nights, {"a": level(good_nights, 0.2) + level(4, 0.8)})
    assert states(daemon) == [("c41", "open")] and trends(daemon, "--fail-on-alert").returncode == 1


def test_an_acknowledged_step_does_not_cover_a_far_larger_one_just_after_it(daemon):
    daemon.submit(nights({"a": level(40, 0.2) + level(3, 0.27)}), recursive=True)
    acknowledge(daemon, alerts(daemon)[0])
    nightly(daemon, 43, {"a": level(4, 2)})
    assert states(daemon, state="open") == [("c43", "open")]


@pytest.mark.parametrize("factor", [4, math.exp(6 * SIGMA)])
def test_a_step_that_is_acknowledged_on_its_first_morning_stays_one_alert(daemon, factor):
    series = {f"s{seed}": level(30, 0.2, seed) + level(8, 0.2 * factor, 100 + seed) for seed in range(40)}
    daemon.submit(nights({name: values[:30] for name, values in series.items()}), recursive=True)
    first = None
    for night in range(30, 38):
        add_night(daemon, night, {name: values[night] for name, values in series.items()})
        if not first and alerts(daemon):
            first = acknowledge(daemon, alerts(daemon)[0])
    assert [(each["id"], each["state"], each["commit"], each["series_count"]) for each in alerts(daemon)] == [
        (first["id"], "acknowledged", "c30", 40)]
    assert first["commit"] == "c30" and first["series_count"] < 40


def test_two_alerts_that_come_to_one_run_are_one_and_each_series_keeps_its_state(daemon):
    daemon.submit(nights({"a": level(30, 0.2, 1), "b": level(30, 0.2, 2)}), recursive=True)
    early = add_night(daemon, 30, {"a": 0.8, "b": 0.2})
    nightly(daemon, 31, {"a": level(4, 0.8), "b": level(4, 0.6)})
    second, first = alerts(daemon)
    assert (first["commit"], second["commit"]) == ("c30", "c31")
    acknowledge(daemon, first)
    daemon.api("PATCH", f"/runs/{early['id']}", {"excluded": True})
    (merged,) = alerts(daemon)
    assert (merged["id"], merged["commit"], merged["last_good"]["commit"], merged["state"]) == (first["id"], "c31", "c29", "open")
    assert [(change["specialization"], change["state"]) for change in merged["changes"]] == [("a", "acknowledged"), ("b", "open")]


def test_acknowledging_a_filtered_alert_leaves_the_hidden_series_open(daemon):
    values = {"a": level(30, 0.2) + level(8, 0.8)}
    daemon.submit({f"{gpu}/{name}": text for gpu in ("MI210", "MI300X") for name, text in nights(values, gpu=gpu).items()},
                  recursive=True)
    (alert,) = alerts(daemon)
    (form,) = [form for form in page(daemon, "/alerts", testbed="MI210").find("form") if "/state" in form["action"]]
    assert post(daemon, form["action"], {"state": "acknowledged"}).status == 303
    assert [states(daemon, testbed=gpu) for gpu in ("MI210", "MI300X")] == [[("c30", "acknowledged")], [("c30", "open")]]
    assert [trends(daemon, "--fail-on-alert", *flags).returncode for flags in ([], ["--testbed=MI210"])] == [1, 0]
    daemon.api("PATCH", f"/alerts/{alert['id']}", {"state": "acknowledged"}, testbed="other", expect=404)
    assert acknowledge(daemon, alert, testbed="MI300X")["series_count"] == 1
    assert states(daemon) == [("c30", "acknowledged")]


def test_one_slowdown_is_shown_once_and_in_a_unit_that_reads_well(daemon):
    daemon.submit(nights({"a": [(0.1, milliseconds / 1000) for milliseconds in level(30, 0.038) + level(9, 0.076)]}),
                  recursive=True)
    (alert,) = alerts(daemon, distinct=True)
    assert (alert["count"], [change["metric"] for change in alert["changes"]]) == (1, ["time_seconds"])
    text = trends(daemon).stdout
    assert text.count(" in copy: a") == 1 and "time 37.26 µs -> 73.46 µs" in text and "more" not in text
    for address in "/alerts", f"/alerts/{alert['id']}":
        text = page(daemon, address).text
        assert text.count("copy a") == 1 and "changes" not in text


def test_a_step_with_a_good_night_in_it_begins_at_its_first_bad_one(daemon):
    daemon.submit(nights({"a": level(30, 0.2), "b": level(30, 0.2, 1)}), recursive=True)
    for night, (a, b) in enumerate(zip("xxx.xxxx", "x.xxxxxx"), 30):
        add_night(daemon, night, {"a": 0.8 if a == "x" else 0.2, "b": 0.8 if b == "x" else 0.2}, driver="7.0")
        alerts(daemon)
    (alert,) = alerts(daemon)
    assert (alert["last_good"]["commit"], alert["commit"], alert["series_count"]) == ("c29", "c30", 2)
    assert alert["attributes"] == {"driver": {"before": "6.4", "after": "7.0"}}
    assert [[change["index"] for change in daemon.items(f"/series/{series}/changes")] for series in (1, 2)] == [[30], [30]]


def test_an_alert_that_a_few_lucky_nights_raised_resolves_once_the_search_finds_no_step(daemon):
    daemon.submit(nights({"a": [0.2, 0.201] * 7 + [0.19, 0.191] * 2 + [0.2, 0.201] * 2}), recursive=True)
    assert states(daemon) == [("c18", "open")]
    daemon.submit(nights({"a": [0.208, 0.192] * 20}, first=22), recursive=True)
    assert states(daemon) == [("c18", "resolved")]


def step_pattern(chance):
    """Which nights are bad, from the first on: 2 to 10 of them, perhaps with a stray good one, and perhaps a second step."""
    bad = [True] * chance.randint(2, 10)
    if len(bad) > 2 and chance.random() < 0.6:
        bad[chance.randrange(1, len(bad) - 1)] = False
    return bad + [False] * 4 + [True] * 4 * (chance.random() < 0.25) + [False] * 4


@pytest.mark.parametrize("seed", ["xxx.....", "xxx.xxxx", "x.xxx....", *range(int(os.environ.get("KG_ALERT_SEEDS", 4)))])
@pytest.mark.slow
def test_alerts_hold_still_as_nights_arrive(daemon, seed):
    """A seed that is a text gives the nights itself, with x for a bad one."""
    daemon.validate = False  # hundreds of like replies
    chance, first = random.Random(seed), 29
    bad = [False] * first + ([night == "x" for night in seed] if isinstance(seed, str) else step_pattern(chance))
    factors = [chance.choice([1.1, 1.3, 2]) for _ in range(chance.choice([1, 2, 5, 30]))]
    files = [timings({f"s{index}": [(factor if is_bad else 1) * chance.gauss(1, 0.004)] for index, factor in enumerate(factors)},
                     benchmark="b", date=day(night), commit=str(night)) for night, is_bad in enumerate(bad)]
    daemon.submit({f"{night}.json": files[night] for night in range(first)}, accept_high_noise=True)
    seen = {}
    for night in range(first, len(bad)):
        daemon.submit({"a.json": files[night]}, accept_high_noise=True)
        now = {alert["id"]: alert for alert in alerts(daemon)}
        for number, old in seen.items():
            assert now[number]["commit"] == old["commit"] and (old["state"], now[number]["state"]) != ("resolved", "open")
        for alert in now.values():
            for each in alert, *alert["changes"]:
                at, good = int(each["commit"]), int(each["last_good"]["commit"])
                assert bad[at] and not bad[good] and good == at - 1 and not bad[at - 2]
                assert not each["recovery"] or not any(bad[int(each["recovery"]["commit"]):][:3])
        if all(bad[night - 2:night + 1]):
            assert sum(alert["series_count"] for alert in now.values() if alert["state"] == "open") == len(factors)
        if not any(bad[night - 3:night + 1]):
            assert {alert["state"] for alert in now.values()} <= {"resolved"}
        seen = now
