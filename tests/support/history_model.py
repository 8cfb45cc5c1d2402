"""One project's history as the laws of docs/history.md and docs/state.md describe it.
It keeps only the runs, and works everything else out afresh each time."""
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

WARNING, ERROR = 1, 2
LOST = "change.lost-architecture"


class Finding(NamedTuple):
    severity: int = ERROR
    count: int = 1
    places: frozenset = frozenset()

    def is_within(self, other):
        if self.severity > other.severity or self.count > other.count:
            return False
        return self.severity == WARNING or self.places <= other.places


class Scope(NamedTuple):
    branch: str
    suite: str
    narrowed: bool
    testbed: str | None


@dataclass(eq=False)
class Run:
    """A lone run, a part, or a whole. A finding's key is its rule, file and subject."""
    id: int
    scope: Scope
    time: int
    commit: str | None = None
    base: str | None = None
    base_commit: str | None = None
    findings: dict | None = None  # None for a whole, and for a run that could not check
    files: frozenset = frozenset()
    architectures: frozenset = frozenset()
    unseen: frozenset = frozenset()  # the files and rules that it could not look at
    measured: frozenset | None = None  # for benchmarks, the keys of its entries
    whole: "Run | None" = None
    parts: list = field(default_factory=list)

    baseline: "Run | None" = None
    new: set = frozenset()
    excluded: bool = False
    hidden: bool = False  # by retention

    @property
    def could_not_check(self):
        return self.findings is None and not self.parts

    @property
    def has_other_base(self):
        return self.base not in (None, self.scope.branch)

    @property
    def violations(self):
        if self.baseline and self.has_other_base and is_pull_request(self.scope.branch):
            return {key for key in self.new if key[0] != LOST}
        return set(self.findings)

    def could_see(self, key):
        if self.measured is not None and key[0] != LOST:
            return key in self.measured
        return not self.unseen & {key[0], key[1]}


def is_pull_request(branch):
    return branch.startswith("pr/")


def is_trial(branch):
    return branch == "pr/trial"


class Model:
    def __init__(self):
        self.runs, self.waivers = [], {}
        self.chosen_branch = self.named_branch = None
        self.branches = []  # in the order of their first runs

    @property
    def default_branch(self):
        usual = [branch for branch in self.branches if branch in ("main", "master", "develop")]
        others = [branch for branch in self.branches if not branch.startswith(("pr/", "tag/"))]
        return next(filter(None, [self.chosen_branch, self.named_branch, *usual, *others, "main"]))

    def is_waived(self, key, finding):
        return any(key in group and finding.is_within(group[key]) for group in self.waivers.values())

    def history(self, scope):
        """Excluding equals deleting, and a trial changes nothing."""
        return [run for run in self.runs
                if run.scope == scope and run.findings is not None and not run.excluded and not is_trial(scope.branch)]

    def order(self, runs):
        """A sort key for each run. A known commit keeps its place, unless the branch was moved back to it."""
        keys, places = {}, {}
        for run in runs:
            newest = max(keys, key=keys.get, default=None)
            place = places.get(run.commit, (run.time, run.id))
            if run.commit in places and run.base_commit and run.base_commit == newest.commit != run.commit:
                place = max(run.time, keys[newest][0]), run.id
            if run.commit:
                places[run.commit] = place
            keys[run] = *place, run.time, run.id
        return keys

    def newest(self, scope):
        keys = self.order(self.history(scope))
        return max(keys, key=keys.get, default=None)

    def candidates(self, run, own_key, scopes):
        """The runs of those scopes that could be its baseline, the best first."""
        keys = {old: key for scope in scopes for old, key in self.order(self.history(scope)).items() if not old.hidden}
        usable = [old for old in sorted(keys, key=keys.get, reverse=True)
                  if run.has_other_base or not run.commit or old.commit != run.commit]
        earlier = [old for old in usable if keys[old] < own_key]
        is_repeat = not run.has_other_base and own_key[1] != run.id
        exact = [old for old in (usable if run.base else earlier) if run.base_commit and old.commit == run.base_commit]
        return exact + (earlier if is_repeat or not run.base else usable)

    def find_baseline(self, run, own_key):
        """Sets it, and gives the findings to compare with, and whether they are of the same check."""
        own = run.scope._replace(branch=run.base or run.scope.branch)
        choices = [[own], [own._replace(narrowed=False)]]
        if run.measured is None:
            testbeds = {old.scope.testbed for old in self.runs}
            choices += [[scope._replace(testbed=testbed) for testbed in testbeds] for [scope] in choices]
        for scopes in choices:
            found = [old for old in self.candidates(run, own_key, scopes) if run.measured is None or old.measured & run.measured]
            if not found:
                continue
            run.baseline = found[0]
            if run.measured is None:
                return found[0].findings, scopes is choices[0]
            firsts = {key: next((old for old in found if key in old.measured), None) for key in run.measured}
            return {key: old.findings[key] for key, old in firsts.items() if old and key in old.findings}, True
        return {}, False

    def compare(self, run):
        """Gives how many findings it fixed, whether its baseline is of the same check, and the run before it."""
        keys = self.order([*self.history(run.scope), run])
        previous = max((old for old in keys if keys[old] < keys[run] and not old.hidden), key=keys.get, default=None)
        before, is_same_check = self.find_baseline(run, keys[run])
        run.new = {key for key, finding in run.findings.items() if key not in before or not finding.is_within(before[key])}
        fixed = [key for key in before if is_same_check and key[0] != LOST and key not in run.findings and run.could_see(key)]
        if is_trial(run.scope.branch) and is_same_check and not run.baseline.files <= run.files:
            fixed = [key for key in fixed if key[1] in run.files]
        elif is_same_check:
            self.lose(run, run.baseline.architectures - run.architectures)
        return len(fixed), is_same_check, previous

    def lose(self, run, subjects, is_new=True):
        keys = {(LOST, ".", subject) for subject in subjects} - run.findings.keys()
        run.findings |= dict.fromkeys(keys, Finding())
        run.new |= keys if is_new else set()

    def lose_parts(self, parts, whole):
        olds = {old.scope.suite: old for old in whole.parts if not old.hidden and not old.excluded}
        noted = {key[2].partition(" in ")[2] for part in parts for key in part.findings if key[0] == LOST}
        gone = olds.keys() - {part.scope.suite for part in parts} - noted
        for holder in [part for part in parts if part.architectures and part.scope.suite in olds][:1]:
            self.lose(holder, {f"{name} in {suite}" for suite in gone for name in olds[suite].architectures})

    def add(self, request, named_branch, gives_branch):
        """Takes a lone run or a whole, and gives how many findings it fixed."""
        parts = [part for part in request.parts or [request] if part.findings is not None]
        fixed, is_same_check, previous = zip(*map(self.compare, parts)) if parts else ([], [], [])
        held = {f"{name} in {part.scope.suite}" for part in request.parts for name in part.architectures}
        wholes = [(same, part.baseline.whole.id, part.baseline.whole)
                  for part, same in zip(request.parts, is_same_check) if part.baseline]
        if wholes:
            same, _, request.baseline = max(wholes, key=lambda entry: entry[:2])
            if same and not is_trial(request.scope.branch):
                self.lose_parts(parts, request.baseline)
        if not is_pull_request(request.scope.branch):
            follows = not request.has_other_base or request.scope.branch == (
                self.chosen_branch or named_branch or self.default_branch)
            for part, before in zip(parts, previous):
                losses = {key[2] for key in before.findings if key[0] == LOST} if before else set()
                self.lose(part, losses - part.architectures - held, is_new=False)
                self.lose(part, before.architectures - part.architectures if before and follows else set())
            if follows and request.parts and any(previous):
                self.lose_parts(parts, max((before.whole for before in previous if before), key=lambda whole: whole.id))
        self.runs += [request, *request.parts]
        if not is_trial(request.scope.branch):
            self.branches += [request.scope.branch] if gives_branch or parts else []
            self.named_branch = named_branch or self.named_branch
        return sum(fixed)

    def passes(self, request, gate):
        return not request.could_not_check and not any(
            (finding.severity == ERROR or gate == "warning") and (gate != "new" or key in part.new)
            and not self.is_waived(key, finding)
            for part in request.parts or [request] for key, finding in part.findings.items())

    def violations(self):
        """For each scope and key: its events, and the run that saw it last."""
        found = {}
        for scope in {run.scope for run in self.runs}:
            runs = self.history(scope)
            keys = self.order(runs)
            newer = {run: [old for old in runs[:index] if keys[old] > keys[run]] for index, run in enumerate(runs)}
            for key in set().union(*(run.violations for run in runs)):
                events, last = [], None
                for run in runs:
                    is_open = bool(events) and events[-1][0] != "fixed"
                    if any(old.measured is None or old.could_see(key) for old in newer[run]):
                        continue
                    if key in run.violations:
                        events += [] if is_open else [("reopened" if events else "opened", run.id)]
                        last = run
                    elif is_open and key not in run.findings and run.could_see(key):
                        events.append(("fixed", run.id))
                if events:
                    found[scope, key] = events, last
        return found

    def open_errors(self, branch, violations):
        """For each run that the overview must link to, how many open errors it has of each rule."""
        errors = {}
        for (scope, key), (events, last) in violations.items():
            finding = last.findings[key]
            if scope.branch == branch and events[-1][0] != "fixed" and finding.severity == ERROR:
                errors.setdefault(last.id, Counter()).update([] if self.is_waived(key, finding) else [key[0]])
        return {run: rules for run, rules in errors.items() if rules}

    def unchecked(self):
        """The runs that could not check, and that no later attempt has replaced."""
        attempts = [run for run in self.runs if not run.excluded and not run.whole and not is_trial(run.scope.branch)]
        return [run for run in attempts if run.could_not_check and not run.hidden
                and not any(later.scope == run.scope and (later.time, later.id) > (run.time, run.id) for later in attempts)]

    def state(self, branch, violations):
        newest = list(filter(None, {self.newest(run.scope) for run in self.runs if run.scope.branch == branch}))
        if self.open_errors(branch, violations) or any(finding.severity == ERROR and not self.is_waived(key, finding)
                                                       for run in newest for key, finding in run.findings.items()):
            return "failing"
        if any(run.scope.branch == branch for run in self.unchecked()):
            return "error"
        return "passing" if newest else "no runs"

    def retain(self, since):
        """Old runs go unless a state or a kept run rests on them, and old pull requests go whole."""
        baselines = {run.baseline for run in self.runs if run.time >= since and not run.hidden}
        needed = baselines | {self.newest(run.scope) for run in self.runs}
        needed |= {last for events, last in self.violations().values() if events[-1][0] != "fixed"}
        needed |= {run for run in self.unchecked() if not is_pull_request(run.scope.branch)}
        for run in self.runs:
            run.hidden |= run.time < since and run not in needed
        for scope in {run.scope for run in self.runs if is_pull_request(run.scope.branch)}:
            runs = [run for run in self.runs if run.scope == scope and run.findings is not None]
            if all(run.time < since and run not in baselines for run in runs):
                for run in runs:
                    run.hidden, run.findings, run.parts = True, None, [run]
