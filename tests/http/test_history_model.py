"""Random sequences of runs, waivers, exclusions and deletions, against a model that recomputes everything."""
import itertools
import random
from dataclasses import dataclass

import pytest
from support.results import primbench
from support.solutions import UNPARSABLE, logic

BRANCHES = ["main", "main", "pr/1", "pr/2"]
FILES = {"a.yaml": "gfx942", "b.yaml": "gfx90a"}
WARNING, UNPARSED = "warning", "unparsed"
# Every logic run has this one fault, in a file and a solution whose names change at random.
WANDERER = ("wanderer", "wanderer")
GPUS, ENTRIES = ["MI250", "MI300X"], "abc"


@dataclass
class Run:
    id: int
    branch: str
    narrowed: bool
    time: int
    commit: str | None
    findings: dict | None  # (path or GPU, what) to (severity, count); None when it could not check
    extra_checks: bool = True
    judged: set | None = None  # for benchmarks, the keys that it measured
    place: tuple = ()
    own: set = frozenset()  # the findings that are violations of its branch
    excluded: bool = False

    @property
    def order(self):
        return *self.place, self.time, self.id

    def could_see(self, key):
        if self.judged is not None:
            return key in self.judged
        return (key[0], UNPARSED) not in self.findings and (self.extra_checks or key[1] != WARNING)

    def makes_late(self, other, key):
        return self.order > other.order and (self.judged is None or key in self.judged)


def key_of(finding):
    if finding["rule"].startswith("noise."):
        return next(gpu for gpu in GPUS if gpu in finding["subject"]), finding["subject"].split("entry_")[1][0]
    if "wanderer" in finding["path"]:
        return WANDERER
    return finding["path"], {"input.invalid-yaml": UNPARSED, "logic.value-type": WARNING}.get(finding["rule"], finding["subject"])


class Model:
    def __init__(self):
        self.runs, self.waivers, self.ids = [], {}, itertools.count(1)

    def scope(self, branch, narrowed, with_excluded=False):
        return [run for run in self.runs if (run.branch, run.narrowed) == (branch, narrowed)
                and run.findings is not None and (with_excluded or not run.excluded)]

    def is_waived(self, key, severity, count):
        return any(key == waived and severity <= bounds[0] and count <= bounds[1]
                   for group in self.waivers.values() for waived, bounds in group.items())

    def place(self, run):
        same_commit = [old for old in self.scope(run.branch, run.narrowed, True) if run.commit and old.commit == run.commit]
        run.place = same_commit[0].place if same_commit else (run.time, run.id)
        return bool(same_commit)

    def candidates(self, run, narrowed, base, base_commit, is_repeat):
        usable = sorted(self.scope(base or run.branch, narrowed), key=lambda old: old.order, reverse=True)
        own_branch = base in (None, run.branch)
        earlier = [old for old in usable if old.order < run.order]
        exact = [old for old in (usable if base else earlier)
                 if base_commit and old.commit == base_commit and not (own_branch and base_commit == run.commit)]
        avoided = run.commit if any(old.commit != run.commit for old in usable) else None
        return exact + [old for old in (earlier if not base or (own_branch and is_repeat) else usable)
                        if not avoided or old.commit != avoided]

    def baseline(self, run, base, base_commit):
        """The first run that it is compared with, and the findings that it is compared with."""
        is_repeat = self.place(run)
        for narrowed in run.narrowed, False:
            found = self.candidates(run, narrowed, base, base_commit, is_repeat)
            if run.judged is not None:
                found = [old for old in found if old.judged & run.judged]
                firsts = {key: next((old for old in found if key in old.judged), None) for key in run.judged}
                known = {key: old.findings[key] for key, old in firsts.items() if old and key in old.findings}
                return (found[0] if found else None), known
            if found:
                return found[0], found[0].findings
        return None, {}

    def verdict(self, run, base, base_commit, gate):
        if run.findings is None:
            return None, set(), 0, "failed"
        baseline, old = self.baseline(run, base, base_commit)
        new = {key for key, (severity, count) in run.findings.items()
               if key not in old or old[key][0] < severity or old[key][1] < count}
        fixed = [key for key in old if key not in run.findings and run.could_see(key) and baseline.narrowed == run.narrowed]
        against = [key for key, (severity, count) in run.findings.items() if not self.is_waived(key, severity, count)
                   and (severity == 2 or gate == "warning") and (gate != "new" or key in new)]
        run.own = new if baseline and base not in (None, run.branch) else set(run.findings)
        return baseline and baseline.id, new, len(fixed), "failed" if against else "passed"

    def story(self, runs, key):
        events, last = [], None
        for index, run in enumerate(runs):
            is_open = bool(events) and events[-1][0] != "fixed"
            if any(earlier.makes_late(run, key) for earlier in runs[:index]):
                continue
            if key in run.own:
                events += [] if is_open else [("reopened" if events else "opened", run.id)]
                last = run
            elif is_open and key not in run.findings and run.could_see(key):
                events.append(("fixed", run.id))
        return (events, last.id, self.is_waived(key, *last.findings[key])) if events else None

    def violations(self):
        stories = {(*scope, key): self.story(self.scope(*scope), key)
                   for scope in {(run.branch, run.narrowed) for run in self.runs}
                   for run in self.scope(*scope) for key in run.own}
        return {key: story for key, story in stories.items() if story}


def draw_logic(chance, is_first):
    narrowed, extra_checks = not is_first and chance.random() < 0.2, chance.choice(["warn", "warn", "error", "off"])
    name = f"wanderer{chance.randrange(3)}"
    files, findings = {f"{name}.yaml": logic(f"wanderer{chance.randrange(3)}")}, {WANDERER: (2, 1)}
    for path, arch in FILES.items():
        broken, mistyped = [path[0] + name for name in "xyz" if chance.random() < 0.4], chance.choice([0, 0, 1, 2])
        if arch == "gfx942" and chance.random() < 0.15:
            files[path], findings[path, UNPARSED] = UNPARSABLE, (2, 1)
            continue
        files[path] = logic(*broken, mistyped=mistyped, arch=arch, padding=chance.randrange(2))
        if arch == "gfx942" or not narrowed:
            findings |= {(path, name): (2, 1) for name in broken}
            if mistyped and extra_checks != "off":
                findings[path, WARNING] = (2 if extra_checks == "error" else 1, mistyped)
    if not is_first and chance.random() < 0.08:
        files, findings = {"notes.txt": ""}, None
    query = {"checker": "tensile-logic", "extra_checks": extra_checks, "architecture": "gfx942" if narrowed else None}
    return files, query, {"narrowed": narrowed, "findings": findings, "extra_checks": extra_checks != "off"}


def draw_benchmarks(chance, _):
    judged = {(gpu, entry) for gpu in chance.sample(GPUS, chance.choice([1, 1, 2]))
              for entry in chance.sample(ENTRIES, chance.randint(1, 3))}
    noisy = {key for key in sorted(judged) if chance.random() < 0.4}
    files = {f"{gpu}.json": primbench({f"entry_{entry}": 5 + chance.random() if (gpu, entry) in noisy else 0.1
                                       for on, entry in sorted(judged) if on == gpu}, gpu=gpu)
             for gpu in sorted({gpu for gpu, _ in judged})}
    return files, {"checker": "benchmark-noise"}, {"narrowed": False, "findings": dict.fromkeys(noisy, (2, 1)), "judged": judged}


def play_run(daemon, model, chance, step, draw):
    files, query, facts = draw(chance, step == 0)
    commit = chance.choice([None, f"c{step}", f"c{step}", f"c{max(0, step - chance.randrange(8))}"])
    run = Run(id=next(model.ids), branch=chance.choice(BRANCHES) if step else "main",
              time=1000 + step - chance.choice([0, 0, 0, 1, 9]),
              commit=commit, **facts)
    base, base_commit = chance.choice([None, "main"]), chance.choice([None, f"c{max(0, step - chance.randrange(6))}"])
    gate = chance.choice(["error", "warning", "new" if base else "error"])
    expected = model.verdict(run, base, base_commit, gate)
    got = daemon.submit(files, branch=run.branch, time=run.time, commit=run.commit, base=base, base_commit=base_commit,
                        gate=gate, **query, expect=201 if expected[3] == "passed" else 422)
    new = {key_of(finding) for finding in got["findings"] if finding["new"]}
    assert (got["id"], got["baseline"], new, got["counts"]["fixed"], got["gate"]) == (run.id, *expected), f"step {step}"
    model.runs.append(run)
    return got


def play_waiver(daemon, model, chance, replies):
    if model.waivers and chance.random() < 0.5:
        daemon.api("DELETE", "/waivers", group=(group := chance.choice(sorted(model.waivers))))
        del model.waivers[group]
        return
    run = chance.choice(model.runs)
    if not replies[run.id]["findings"]:
        return
    chosen = chance.choice(replies[run.id]["findings"])
    keys = [key_of(f) for f in replies[run.id]["findings"] if (f["rule"], f["path"]) == (chosen["rule"], chosen["path"])]
    group = {key: run.findings[key] for key in keys if not model.is_waived(key, *run.findings[key])}
    body = {"run": run.id, "rule": chosen["rule"], "path": chosen["path"], "reason": "by chance"}
    reply = daemon.api("POST", "/waivers", body, expect=201 if group else 409)
    if group:
        assert len(reply["items"]) == len(group)
        model.waivers[reply["group"]] = group


def stored_violations(daemon, ids):
    found = {}
    for item in daemon.items("/violations"):
        events = [(event["kind"], event["run"]) for event in daemon.get(f"/violations/{item['id']}")["events"]]
        assert item["state"] == ("fixed" if events[-1][0] == "fixed" else "open")
        assert (item["first_run"], item["reopened"]) == (events[0][1], [kind for kind, _ in events].count("reopened"))
        key = item["branch"], bool(item["narrowing"]), key_of(item)
        assert key not in found and ids.setdefault(key, item["id"]) == item["id"]
        found[key] = (events, item["last_run"], item["waived"])
    return found


@pytest.mark.parametrize("draw, seed", [(draw_logic, 0), (draw_logic, 1), (draw_logic, 2), (draw_benchmarks, 0),
                                        (draw_benchmarks, 1)])
def test_the_daemon_agrees_with_the_model(start_daemon, draw, seed):
    daemon, model, chance = start_daemon(validate=False), Model(), random.Random(seed)
    replies, ids = {}, {}
    for step in range(90):
        [action] = chance.choices(["run", "exclude", "delete", "waive"], [7, 2.5, 1, 1] if len(model.runs) > 1 else [1, 0, 0, 0])
        # The first run stays, so that the wandering finding always has a past to be followed from.
        if action == "run":
            reply = play_run(daemon, model, chance, step, draw)
            replies[reply["id"]] = reply
        elif action == "exclude":
            run = chance.choice(model.runs[1:][-chance.choice([4, 40]):])
            run.excluded = not run.excluded
            daemon.api("PATCH", f"/runs/{run.id}", {"excluded": run.excluded})
        elif action == "delete":
            daemon.api("DELETE", f"/runs/{model.runs.pop(chance.randrange(1, len(model.runs))).id}")
            ids = {key: id_ for key, id_ in ids.items() if key in model.violations()}
        else:
            play_waiver(daemon, model, chance, replies)
        if step % 6 == 5:
            assert stored_violations(daemon, ids) == model.violations(), f"step {step}"
    for run in model.runs:
        assert daemon.get(f"/runs/{run.id}") == replies[run.id] | {"excluded": run.excluded}
