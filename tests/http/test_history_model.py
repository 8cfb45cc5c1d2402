"""Random sequences of runs, waivers, exclusions and deletions, against a model that recomputes everything."""
import random
from dataclasses import dataclass

import pytest
from support.solutions import UNPARSABLE, logic

BRANCHES = ["main", "main", "pr/1", "pr/2"]
FILES = {"a.yaml": "gfx942", "b.yaml": "gfx90a"}
WARNING, UNPARSED = "warning", "unparsed"


@dataclass
class Run:
    id: int
    branch: str
    narrowed: bool
    time: int
    commit: str
    findings: dict | None  # (path, what) to (severity, count); None when it could not check
    extra_checks: bool
    excluded: bool = False

    def could_see(self, key):
        return (key[0], UNPARSED) not in self.findings and (self.extra_checks or key[1] != WARNING)


def key_of(finding):
    return finding["path"], {"input.invalid-yaml": UNPARSED, "logic.value-type": WARNING}.get(finding["rule"], finding["subject"])


class Model:
    def __init__(self):
        self.runs, self.waived = [], set()

    def scope(self, branch, narrowed):
        return [run for run in self.runs if (run.branch, run.narrowed) == (branch, narrowed)
                and run.findings is not None and not run.excluded]

    def baseline(self, run, base, base_commit):
        for narrowed in run.narrowed, False:
            usable = [old for old in self.scope(base or run.branch, narrowed) if base or old.time <= run.time]
            if candidates := [old for old in usable if old.commit == base_commit] or usable:
                return max(candidates, key=lambda old: (old.time, old.id))
        return None

    def verdict(self, run, base, base_commit, gate):
        if run.findings is None:
            return None, set(), 0, "failed"
        baseline = self.baseline(run, base, base_commit)
        old = baseline.findings if baseline else {}
        new = {key for key, (severity, count) in run.findings.items()
               if key not in old or old[key][0] < severity or old[key][1] < count}
        fixed = [key for key in old if key not in run.findings and run.could_see(key) and baseline.narrowed == run.narrowed]
        against = [key for key, (severity, _) in run.findings.items()
                   if key not in self.waived and (severity == 2 or gate == "warning") and (gate != "new" or key in new)]
        return baseline and baseline.id, new, len(fixed), "failed" if against else "passed"

    def violations(self):
        found = {}
        for scope in {(run.branch, run.narrowed) for run in self.runs}:
            stories, newest = {}, 0
            for run in self.scope(*scope):
                if run.time < newest:
                    continue
                newest = run.time
                for key in run.findings:
                    story = stories.setdefault(key, {"events": [("opened", run.id)]})
                    story["last"] = run.id
                    if story["events"][-1][0] == "fixed":
                        story["events"].append(("reopened", run.id))
                for key, story in stories.items():
                    if key not in run.findings and story["events"][-1][0] != "fixed" and run.could_see(key):
                        story["events"].append(("fixed", run.id))
            found |= {(*scope, key): (story["events"], story["last"], key in self.waived) for key, story in stories.items()}
        return found


def random_tree(chance, narrowed, extra_checks):
    files, findings = {}, {}
    for path, arch in FILES.items():
        broken, mistyped = [name for name in "xyz" if chance.random() < 0.4], chance.choice([0, 0, 1, 2])
        if arch == "gfx942" and chance.random() < 0.15:
            files[path], findings[path, UNPARSED] = UNPARSABLE, (2, 1)
            continue
        files[path] = logic(*broken, mistyped=mistyped, arch=arch, padding=chance.randrange(2))
        if arch == "gfx942" or not narrowed:
            findings |= {(path, name): (2, 1) for name in broken}
            if mistyped and extra_checks != "off":
                findings[path, WARNING] = (2 if extra_checks == "error" else 1, mistyped)
    return ({"notes.txt": ""}, None) if chance.random() < 0.08 else (files, findings)


def play_run(daemon, model, chance, step, fingerprints):
    narrowed, extra_checks = chance.random() < 0.2, chance.choice(["warn", "warn", "error", "off"])
    files, findings = random_tree(chance, narrowed, extra_checks)
    run = Run(0, chance.choice(BRANCHES), narrowed, 1000 + step - chance.choice([0, 0, 0, 1, 9]), f"c{chance.randrange(6)}",
              findings, extra_checks != "off")
    base, base_commit = chance.choice([None, "main"]), chance.choice([None, f"c{chance.randrange(6)}"])
    gate = chance.choice(["error", "warning", "new" if base else "error"])
    expected = model.verdict(run, base, base_commit, gate)
    got = daemon.submit(files, checker="tensile-logic", branch=run.branch, time=run.time, commit=run.commit, base=base,
                        base_commit=base_commit, gate=gate, extra_checks=extra_checks,
                        architecture="gfx942" if narrowed else None,
                        expect=201 if expected[3] == "passed" else 422)
    new = {key_of(finding) for finding in got["findings"] if finding["new"]}
    assert (got["baseline"], new, got["counts"]["fixed"], got["gate"]) == expected
    fingerprints |= {key_of(finding): finding["fingerprint"] for finding in got["findings"]}
    run.id = got["id"]
    model.runs.append(run)
    return got


def stored_violations(daemon):
    found = {}
    for item in daemon.items("/violations"):
        events = [(event["kind"], event["run"]) for event in daemon.get(f"/violations/{item['id']}")["events"]]
        assert item["state"] == ("fixed" if events[-1][0] == "fixed" else "open")
        assert (item["first_run"], item["reopened"]) == (events[0][1], [kind for kind, _ in events].count("reopened"))
        found[item["branch"], bool(item["narrowing"]), key_of(item)] = (events, item["last_run"], item["waived"])
    return found


@pytest.mark.parametrize("seed", range(4))
def test_the_daemon_agrees_with_the_model(start_daemon, seed):
    daemon, model, chance = start_daemon(validate=False), Model(), random.Random(seed)
    fingerprints, waivers, replies = {}, {}, {}
    for step in range(90):
        weights = [7, 1.5, 1, 1] if fingerprints and model.runs else [1, 0, 0, 0]
        [action] = chance.choices(["run", "exclude", "delete", "waive"], weights)
        if action == "run":
            reply = play_run(daemon, model, chance, step, fingerprints)
            replies[reply["id"]] = reply
        elif action == "exclude":
            run = chance.choice(model.runs[-8:])
            run.excluded = not run.excluded
            daemon.api("PATCH", f"/runs/{run.id}", {"excluded": run.excluded})
        elif action == "delete":
            daemon.api("DELETE", f"/runs/{model.runs.pop(chance.randrange(len(model.runs))).id}")
        elif (key := chance.choice(sorted(fingerprints))) in model.waived:
            model.waived.remove(key)
            daemon.api("DELETE", f"/waivers/{waivers[key]}")
        else:
            model.waived.add(key)
            waivers[key] = daemon.api("POST", "/waivers", {"fingerprint": fingerprints[key], "reason": "by chance"})["id"]
        if step % 10 == 9:
            assert stored_violations(daemon) == model.violations(), f"step {step}"
    for run in model.runs:
        assert daemon.get(f"/runs/{run.id}") == replies[run.id] | {"excluded": run.excluded}
