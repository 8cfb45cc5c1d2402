"""Scores the comparison in time on real CI histories, through the API, beside three other trackers' rules.

Each run from the 30th to the sixth last is sent as a pull request, with the runs before it on main. It is a false failure
if a series is called slower although the median of the next five runs has moved less than half as far, in logarithms, from
that of the previous five. It is then sent again with one series multiplied, a different one each time."""
import json
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from support import SHARED
from support.daemon import Daemon
from support.history import day
from support.results import timings

FIRST_SCORED, AROUND = 30, 5
OURS = "kernelgate"

Suite = dict[str, list[float]]


def t_quantile(degrees: int, normal: float = 2.3263) -> float:
    """At 0.99, by Fisher's expansion, which is right to three places from 29 degrees on."""
    return normal + (normal**3 + normal) / (4 * degrees) + (5 * normal**5 + 16 * normal**3 + 3 * normal) / (96 * degrees**2)


def above_mean(values: Sequence[float], deviations: float) -> float:
    mean = statistics.fmean(values)
    return mean + deviations * math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1))


# Each gives the time above which a series is slower. These are our own rewrites.
PEERS: dict[str, Callable[[Sequence[float]], float]] = {
    "twice the previous run (as github-action-benchmark)": lambda past: 2 * past[-1],
    "5 standard deviations of the last 100 (as Conbench)": lambda past: above_mean(past[-100:], 5),
    "a t bound at 0.99 over the last 64 (as Bencher)": lambda past: above_mean(past[-64:], t_quantile(len(past[-64:]) - 1)),
}


def load() -> dict[str, Suite]:
    lines = (SHARED / "data/changepoints/ci-histories.jsonl").read_text().splitlines()
    return {f"{suite['repo']} {suite['suite']}": suite["series"] for suite in map(json.loads, lines)}


def length(suite: Suite) -> int:
    return len(next(iter(suite.values())))


def is_passing(values: Sequence[float], at: int) -> bool:
    before, after = statistics.median(values[at - AROUND:at]), statistics.median(values[at + 1:at + 1 + AROUND])
    return math.log(after / before) < math.log(values[at] / before) / 2


def chosen(suite: Suite, at: int) -> str:
    return list(suite)[at % len(suite)]


def times_at(suite: Suite, at: int, ratio: float) -> dict[str, float]:
    return {name: values[at] * (ratio if name == chosen(suite, at) else 1) for name, values in suite.items()}


def send(daemon: Daemon, suites: dict[str, Suite], at: int, ratio: float = 1, **labels: str) -> int:
    """Each suite is a testbed of its own, so that one upload serves them all."""
    files = {f"{number}.json": timings({name: [time] for name, time in times_at(suite, at, ratio).items()}, "s",
                                       benchmark="suite", testbed=testbed)
             for number, (testbed, suite) in enumerate(suites.items())}
    return daemon.submit(files, checker="benchmark-noise", accept_high_noise=True, time=day(at), **labels)["id"]


def called_slower(daemon: Daemon, suites: dict[str, Suite], at: int, ratio: float) -> Iterator[tuple[str, str, set[str]]]:
    """Gives a rule, a testbed and the names. A slower suite counts as all of its series."""
    run = send(daemon, suites, at, ratio, branch=f"pr/{at}-{ratio}", base="main")
    reply = daemon.get(f"/runs/{run}/comparison", verdict="slower", limit=1000)
    wholly = {machine["testbed"] for machine in reply["machines"] if machine["verdict"] == "slower"}
    for testbed, suite in suites.items():
        slower = {item["specialization"] for item in reply["items"] if item["testbed"] == testbed}
        yield OURS, testbed, set(suite) if testbed in wholly else slower
        for rule, bound in PEERS.items():
            yield rule, testbed, {name for name, time in times_at(suite, at, ratio).items() if time > bound(suite[name][:at])}


def score(daemon: Daemon, ratios: Sequence[float]) -> dict[str, dict[float, float]]:
    """For each rule, the percentage of runs that were caught at each ratio; at 1, that failed falsely."""
    suites, runs = load(), 0
    counts: dict[str, Counter[float]] = defaultdict(Counter)
    for at in range(max(map(length, suites.values())) - AROUND):
        going = {testbed: suite for testbed, suite in suites.items() if at < length(suite) - AROUND}
        for ratio in (1, *ratios) if at >= FIRST_SCORED else ():
            runs += len(going) * (ratio == 1)
            for rule, testbed, names in called_slower(daemon, going, at, ratio):
                suite = suites[testbed]
                counts[rule][ratio] += (any(is_passing(suite[name], at) for name in names) if ratio == 1
                                        else chosen(suite, at) in names)
        send(daemon, going, at, commit=f"c{at}")
    scores = {rule: {ratio: 100 * count / runs for ratio, count in hits.items()} for rule, hits in counts.items()}
    print(f"\n{f'{runs} runs':<54}false failures" + "".join(f"  caught at {ratio:<3g}" for ratio in ratios))
    for rule, shares in scores.items():
        print(f"{rule:<54}{shares[1]:13.1f}%" + "".join(f"{shares[ratio]:14.0f}%" for ratio in ratios))
    return scores
