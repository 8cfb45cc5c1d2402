"""What 1,000 repeats of a 5,000-finding report cost the daemon: in space, and in time beside the tenth."""
import statistics
import tempfile
from pathlib import Path

from measure import report, seconds, serving
from support import tar_of
from support.daemon import API
from support.solutions import logic

FILES, FINDINGS_EACH, REPEATS = 50, 100, 1000
# One upload's time wanders, so each end is the median of this many.
WINDOW = 19


def main() -> None:
    body = tar_of({f"{file}.yaml": logic(*(f"kernel{n}" for n in range(FINDINGS_EACH))) for file in range(FILES)})
    with tempfile.TemporaryDirectory() as top:
        database = Path(top, "data", "kernelgate.db")
        with serving(database.parent) as daemon:
            assert len(daemon.submit(body)["findings"]) == FILES * FINDINGS_EACH
        before = database.stat().st_size
        with serving(database.parent) as daemon:
            times = [seconds(daemon.request, "POST", f"{API}/runs", body, commit=f"{n:040x}") for n in range(REPEATS)]
            last = daemon.get(f"/runs/{1 + REPEATS}")
            assert len(last["findings"]) == FILES * FINDINGS_EACH and last["counts"]["new"] == 0
        added = sum(file.stat().st_size for file in database.parent.glob("kernelgate.db*")) - before
    tenth, end = statistics.median(times[:WINDOW]), statistics.median(times[-WINDOW:])
    report("added by 1,000 repeats of a 5,000-finding report", added / 1e6, "MB", at_most=20)
    report(f"the last ({end * 1e3:.0f} ms) over the tenth", end / tenth, "times", at_most=1.5)


if __name__ == "__main__":
    main()
