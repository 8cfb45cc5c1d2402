"""The logic corpus through the daemon, with curl, to a stored verdict; beside the local command."""
import tempfile
from pathlib import Path

from measure import BUILD, SHARED, report, require_shared, serving, side_by_side
from support.corpus import assert_matches_expected, corpus_folder


def main() -> None:
    require_shared()
    corpus, archive = corpus_folder(), SHARED / "data/logic/corpus.tar.zst"
    with tempfile.TemporaryDirectory() as top, serving(Path(top, "data"), "--no-auth", "--allow-path", str(corpus)) as daemon:
        curl, runs = ["curl", "-sS", "--fail", "--noproxy", "*"], f"{daemon.url}/api/v1/runs?checker=tensile-logic"
        local, upload, by_path = side_by_side(
            [BUILD / "kernelgate", "check", "tensile-logic", corpus, "--format=json"],
            [*curl, "-T", archive, f"{runs}&target=corpus"],
            [*curl, "-X", "POST", f"{runs}&path={corpus}"],
            rounds=15,
        )
        for run in daemon.items("/runs"):
            assert_matches_expected(daemon.get(f"/runs/{run['id']}"))
    report("the local check, on every core", local.seconds * 1e3, "ms")
    report("an upload as tar.zst, over the local check", upload.seconds / local.seconds, "times", at_most=3)
    report("by path, over the local check", by_path.seconds / local.seconds, "times", at_most=1.3)


if __name__ == "__main__":
    main()
