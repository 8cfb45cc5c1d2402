"""Replays each fuzz target's seeds through the ordinary build, so that the targets keep working."""
import subprocess

import pytest
from support import BUILD, TOP
from support.fuzz_seeds import SEEDS, write_seeds


def test_every_target_has_seeds():
    assert {path.stem for path in (TOP / "tests/fuzz").glob("*.c")} - {"replay", "target"} == set(SEEDS)


@pytest.mark.parametrize("target", SEEDS)
def test_the_seeds_hold_both_sound_and_unsound_input(target, tmp_path):
    seeds = sorted(write_seeds(target, tmp_path).iterdir())
    done = subprocess.run([BUILD / "tests/fuzz" / target, *seeds], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr
    verdicts = done.stdout.split()
    assert len(verdicts) == len(seeds) and set(verdicts) == {"taken", "refused"}
