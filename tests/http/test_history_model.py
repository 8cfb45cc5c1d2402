"""Random runs, waivers, corrections and retention, held against support/history_model.py after every step.
KG_MODEL_STEPS sets how many steps there are in all."""
import os
import random
import re
import time

import pytest
from support import tar_of
from support.daemon import ADMIN, API
from support.history_model import ERROR, LOST, WARNING, Finding, Model, Run, Scope, is_pull_request, is_trial
from support.library_trees import below, tensile_tree
from support.operating import eventually
from support.parts import LOST as CODE_OBJECT
from support.results import primbench
from support.solutions import UNPARSABLE, logic, with_rows
from support.state import badge

STEPS_EACH = 100
SEEDS = range(int(os.environ.get("KG_MODEL_STEPS", 400)) // STEPS_EACH)
DAY, DAYS = 86400, 200
BRANCHES = [None, None, "main", "main", "develop", "release", "pr/1", "pr/2", "pr/trial"]
INVALID, MISTYPED, DANGLING = "logic.marked-invalid", "logic.value-type", "logic.dangling-solution-index"
# Every logic run has this fault, in a file and a solution whose names change at random.
RENAMED = INVALID, "renamed", ""
GPUS, ENTRIES = ["MI250", "MI300X"], "abc"


def key_of(finding):
    if finding["rule"].startswith("noise."):
        gpu = next(gpu for gpu in GPUS if gpu in finding["subject"])
        return finding["rule"], f"{gpu}.json", finding["subject"].split("entry_")[1][0]
    return RENAMED if "renamed" in finding["path"] else (finding["rule"], finding["path"], finding["subject"])


def draw_logic(chance):
    def some(choices):
        return [choice for choice in choices if chance.random() < fault_rate]

    fault_rate, narrowed = chance.choice([0, 0, 0.3]), chance.random() < 0.1
    severity = chance.choice([None] * 4 + ["error", "off"])
    files = {f"renamed{chance.randrange(3)}.yaml": logic(f"renamed{chance.randrange(3)}", padding=200)}
    findings, unseen = {RENAMED: Finding()}, {MISTYPED} if severity == "off" else set()
    # The twins have their faults at the same line and solution, and only the first is ever deleted.
    for path, padding, names in ("twin1.yaml", 0, "t"), ("twin2.yaml", 0, "t"), ("a.yaml", 50, "xy"), ("b.yaml", 100, "z"):
        if path in ("twin1.yaml", "b.yaml") and chance.random() < (0.5 if path == "twin1.yaml" else 0.15):
            continue
        broken, mistyped = some(names), len(some("12")) * (path == "a.yaml")
        if names == "t" and chance.random() < 0.25:
            broken = ["t"]
        files[path] = logic(*broken, mistyped=mistyped, padding=padding, arch="gfx90a" if path == "b.yaml" else "gfx942")
        files[path] += f"# {path} is no copy of another file.\n"
        if not broken:
            files[path] = files[path].replace("Min: sound", f"Min: {names[0]}")
        if path == "a.yaml" and chance.random() < 0.1:
            files[path], findings["input.invalid-yaml", path, ""] = UNPARSABLE, Finding()
            unseen.add(path)
        elif path != "b.yaml" or not narrowed:
            findings |= {(INVALID, path, name): Finding() for name in broken}
            if mistyped and severity != "off":
                findings[MISTYPED, path, ""] = Finding(ERROR if severity else WARNING, mistyped, frozenset(range(mistyped)))
    files["rows.yaml"] = with_rows(*(rows := some([1, 2, 3])))
    findings |= {(DANGLING, "rows.yaml", ""): Finding(ERROR, len(rows), frozenset(rows))} if rows else {}
    architectures = {"gfx942", *(["gfx90a"] if "b.yaml" in files and not narrowed else [])}
    query = {"checker": "tensile-logic", "suite": "logic", "architecture": "gfx942" if narrowed else None,
             "rule_severity": severity and f"{MISTYPED}:{severity}"}
    facts = {"findings": findings, "files": frozenset(files), "architectures": architectures, "unseen": unseen}
    return ({"notes.txt": ""}, query, {"logic": {}}) if chance.random() < 0.06 else (files, query, {"logic": facts})


def draw_package(chance):
    """A library and either a second one or benchmark results. The libraries' findings are taken from the reply."""
    files, parts = {}, {}
    for name in ["rocblas", *(["hipsparselt"] if chance.random() < 0.7 else [])]:
        architectures = ["gfx942", *(["gfx90a"] if chance.random() < 0.8 else [])]
        tree = tensile_tree(architectures)
        if chance.random() < 0.15:
            del tree[CODE_OBJECT]
        files |= below(f"{name}/library", tree)
        parts[f"{name}/library"] = {"findings": {}, "files": frozenset(tree), "architectures": set(architectures)}
    if len(parts) == 1:
        files["bench/copy.json"] = primbench({"a": 0.1})
        parts["bench"] = {"findings": {}, "measured": {"a"}}
    return files, {"suite": "package"}, parts


def draw_benchmarks(chance):
    measured = {("noise.too-noisy", f"{gpu}.json", entry) for gpu in chance.sample(GPUS, chance.choice([1, 1, 2]))
                for entry in chance.sample(ENTRIES, chance.randint(1, 3))}
    noisy = {key for key in sorted(measured) if chance.random() < 0.2}
    files = {path: primbench({f"entry_{key[2]}": 5 + chance.random() if key in noisy else 0.1
                              for key in sorted(measured) if key[1] == path}, gpu=path.removesuffix(".json"))
             for path in sorted({key[1] for key in measured})}
    facts = {"findings": dict.fromkeys(noisy, Finding()), "measured": measured, "files": frozenset(files)}
    query = {"checker": "benchmark-noise", "suite": "noise", "testbed": None, "rule_severity": "change.lost-benchmark:off"}
    return files, query, {"noise": facts}


class Game:
    def __init__(self, daemon, seed):
        self.daemon, self.model, self.chance = daemon, Model(), random.Random(seed)
        self.draws = [[draw_logic], [draw_logic, draw_package], [draw_package], [draw_benchmarks]][seed % 4]
        self.pull_request_token = daemon.create_token("write", more_flags=["--pull-requests-only"])
        self.start = int(time.time()) - DAYS * DAY + DAY // 2
        self.step, self.replies, self.violation_ids = 0, {}, {}
        # The first logic run stays, so that the renamed finding always has a past to be followed from.
        self.first_correctable = 2

    def draw_labels(self):
        chance, step = self.chance, self.step
        recent = [None, *(f"c{max(0, step - back)}" for back in range(1, 7))]
        labels = {"branch": chance.choice(BRANCHES), "testbed": chance.choice([None] * 5 + ["A", "B"]),
                  "commit": chance.choice([None, f"c{step}", f"c{step}", chance.choice(recent)]),
                  "base": chance.choice([None, None, "main", "release"]), "base_commit": chance.choice(recent),
                  "time": self.start + (step - chance.choice([0, 0, 0, 1, 9])) * DAY,
                  "gate": chance.choice(["error", "warning", "new"]),
                  "default_branch": chance.choice([None] * 30 + ["main", "release"])}
        if chance.random() < 0.1:
            runs = [run for run in self.model.runs if run.scope.branch == (labels["branch"] or self.model.default_branch)]
            labels |= {"commit": chance.choice(runs[-5:]).commit, "base_commit": runs[-1].commit} if runs else {}
        elif self.model.runs and self.model.runs[-1].excluded:
            labels |= {"commit": self.model.runs[-1].commit, "branch": self.model.runs[-1].scope.branch}
        return labels

    def send(self):
        model, (files, query, parts) = self.model, self.chance.choice(self.draws if self.step else self.draws[:1])(self.chance)
        labels = self.draw_labels() | query
        if not self.step:
            labels |= {"branch": self.chance.choice(["main", "develop", "release"]), "gate": "error"}
        if {} in parts.values():
            if not self.step:
                return self.send()
            labels["commit"] = None
        is_held = self.step and self.chance.random() < 0.15
        named = None if is_held else labels["default_branch"]
        default = model.chosen_branch or named or model.default_branch
        branch = labels["branch"] or default
        base = labels["base"] or (default if labels["gate"] == "new" or is_trial(branch) else None)
        reply = self.daemon.request("POST", f"{API}/runs", tar_of(files, "w"), **labels,
                                    token=self.pull_request_token if is_held else ADMIN)
        if is_held and not is_pull_request(branch):
            assert reply.status == 403
        elif labels["gate"] == "new" and base == branch and not labels["commit"]:
            assert reply.status == 400
        else:
            labels |= {"gives_branch": labels["branch"], "branch": branch, "base": base, "default_branch": named}
            self.take(reply, labels, parts)

    def take(self, reply, labels, parts):
        def run_of(item, suite):
            scope = Scope(labels["branch"], suite, bool(labels.get("architecture")), labels["testbed"])
            return Run(item["id"], scope, labels["time"], labels["commit"], labels["base"], labels["base_commit"],
                       **parts.get(suite, {}))

        got = reply.json
        request = run_of(got, labels["suite"])
        request.parts = [run_of(item, item["target"]) for item in got.get("parts", [])]
        findings = {part: self.daemon.get(f"/runs/{part.id}") for part in request.parts} or {request: got}
        for part in request.parts:
            part.whole = request
            part.findings |= {key_of(f): Finding(count=f["count"]) for f in findings[part]["findings"] if f["rule"] != LOST}
        fixed = self.model.add(request, labels["default_branch"], labels["gives_branch"])
        for part, stored in findings.items():
            assert {key_of(f): f["new"] for f in stored["findings"]} == {key: key in part.new for key in part.findings or {}}
            assert (stored["branch"], stored["baseline"]) == (part.scope.branch, part.baseline and part.baseline.id)
            self.replies[part.id] = stored
        assert (reply.status, got["counts"]["fixed"]) == (201 if self.model.passes(request, labels["gate"]) else 422, fixed)

    def correctable(self):
        runs = [run for run in self.model.runs if run.id >= self.first_correctable and not run.whole]
        return self.chance.choice(runs[-self.chance.choice([3, 30]):]) if runs else None

    def exclude(self):
        if run := self.correctable():
            excluded = not run.excluded
            self.daemon.api("PATCH", f"/runs/{run.id}", {"excluded": excluded})
            for each in run, *run.parts:
                each.excluded = excluded

    def delete(self):
        if run := self.correctable():
            self.daemon.api("DELETE", f"/runs/{run.id}")
            self.model.runs = [each for each in self.model.runs if run not in (each, each.whole)]
            kept = self.model.violations()
            self.violation_ids = {key: id_ for key, id_ in self.violation_ids.items() if key in kept}

    def waive(self):
        runs = [run for run in self.model.runs if run.findings and not run.hidden]
        if not runs:
            return
        run = self.chance.choice(runs[-10:])
        findings = self.replies[run.id]["findings"]
        chosen = self.chance.choice([f for f in findings if self.step > 1 or key_of(f) == RENAMED] or findings)
        keys = [key_of(f) for f in findings if f["rule"] == chosen["rule"] and chosen["path"] in (f["path"], ".")]
        group = {key: run.findings[key] for key in keys if not self.model.is_waived(key, run.findings[key])}
        body = {"run": run.id, "rule": chosen["rule"], "path": chosen["path"], "reason": "by chance"}
        reply = self.daemon.api("POST", "/waivers", body, expect=201 if group else 409)
        if group:
            self.model.waivers[reply["group"]] = group

    def withdraw(self):
        if self.model.waivers:
            self.daemon.api("DELETE", "/waivers", group=(group := self.chance.choice(sorted(self.model.waivers)[-3:])))
            del self.model.waivers[group]

    def choose_branch(self):
        self.model.chosen_branch = self.chance.choice([None, None, "develop", "release"])
        self.daemon.api("PATCH", "/projects/default", {"default_branch": self.model.chosen_branch})

    def retain(self):
        """Runs from before are not corrected afterwards, since retention has taken what a replay would need."""
        first_day = self.step - self.chance.randrange(15)
        self.model.retain(self.start + first_day * DAY)
        kept = {run.id for run in self.model.runs if not run.hidden}
        for flags in ["--keep-days", str(DAYS - first_day)], []:
            self.daemon.stop()
            self.daemon.flags = flags
            self.daemon.start()
            eventually(lambda: {run["id"] for run in self.daemon.items("/runs", limit=1000)} <= kept, seconds=20)
        assert {run["id"] for run in self.daemon.items("/runs", limit=1000)} == kept
        self.first_correctable = max(run.id for run in self.model.runs) + 1
        self.violation_ids = {key: id_ for key, id_ in self.violation_ids.items() if not is_pull_request(key[0].branch)}

    def check_violations(self, expected):
        found = {}
        for item in self.daemon.items("/violations", limit=1000):
            scope = Scope(item["branch"], item["suite"].removeprefix("package/"), bool(item["narrowing"]), item["testbed"])
            key = scope, key_of(item)
            assert key not in found and self.violation_ids.setdefault(key, item["id"]) == item["id"]
            found[key] = item["state"], item["first_run"], item["last_run"], item["reopened"], item["waived"]
            if self.step % 25 == 24:
                events = self.daemon.get(f"/violations/{item['id']}")["events"]
                assert [(event["kind"], event["run"]) for event in events] == expected[key][0]
        assert found == {
            key: ("fixed" if events[-1][0] == "fixed" else "open", events[0][1], last.id,
                  [kind for kind, _ in events].count("reopened"), self.model.is_waived(key[1], last.findings[key[1]]))
            for key, (events, last) in expected.items()}

    def check_views(self):
        daemon, model, violations = self.daemon, self.model, self.model.violations()
        branch, other = model.default_branch, self.chance.choice(BRANCHES[2:])
        state, errors = model.state(branch, violations), model.open_errors(branch, violations)
        self.check_violations(violations)
        project = daemon.get("/projects/default")
        assert (project["default_branch"], project["state"] or "no runs") == (branch, state)
        assert project["open_errors"] == sum(rules.total() for rules in errors.values())
        assert (badge(daemon), badge(daemon, branch=other)) == (state, model.state(other, violations))
        overview = daemon.request("GET", "/").text
        rows = re.findall(r"<tr><td class='name'><a href='/runs/(\d+)'>.*?<p>(\d+) open errors?[^<]* ([\w.-]+)</p>", overview)
        assert len(rows) == min(len(errors), 12) and f">{state.capitalize()}</span>" in overview
        for run, count, rule in rows:
            assert int(count) == errors[int(run)].total() and rule in errors[int(run)]
        if rows:
            linked = int(self.chance.choice(rows)[0])
            self.check_run_page(next(run for run in model.runs if run.id == linked))

    def check_run_page(self, run):
        stored = self.replies[run.id]
        assert self.daemon.get(f"/runs/{run.id}") == stored
        today = {key: self.model.is_waived(key, finding) for key, finding in run.findings.items()}
        errors = sum(finding.severity == ERROR and not today[key] for key, finding in run.findings.items())
        has_changed = today != {key_of(finding): finding["waived"] for finding in stored["findings"]}
        assert (f"this run has {errors} open error" in self.daemon.request("GET", stored["url"]).text) == has_changed

    def play(self):
        # Retention drops runs that a late benchmark run would need in order to know that it is late.
        weights = {self.send: 70, self.exclude: 12, self.delete: 5, self.waive: 6, self.withdraw: 3, self.choose_branch: 2,
                   self.retain: 2 * (draw_benchmarks not in self.draws)}
        for self.step in range(STEPS_EACH):
            [action] = [self.send, self.waive][self.step:self.step + 1] or self.chance.choices([*weights], [*weights.values()])
            print(self.step, action.__name__)
            action()
            self.check_views()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_the_daemon_obeys_the_laws(start_daemon, seed):
    Game(start_daemon(validate=False), seed).play()
