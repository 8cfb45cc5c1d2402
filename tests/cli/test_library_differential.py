"""Generated trees, judged by kernelgate and by the scripts that it replaces."""
import csv
import random
import re
import runpy
import shutil
import sys
from collections import Counter

import pytest
from support import SHARED, check, needs_shared
from support.library_trees import HEADER, INDEX

pytestmark = [needs_shared, pytest.mark.slow]

TREES = 250
ARCHS = ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx94"]
BAD_FOLDERS = ["gfx", "gfx942:xnack+", "gfx11-generic", "gfx1250-strict", "gfx90A", "GFX942", "docs"]
PIECES = [*ARCHS, "gfx", "gfx9420", "xnack", "k", "K", "é", "_", "_", "-", "-", "+", "."]
EXTENSIONS = [".dat", ".dat.zlib", ".zlib", ".co", ".hsaco", ".yaml", ".txt", ".DAT", ""]
NOTABLE = ["TensileLibrary.dat", "TensileLibrary_lazy.yaml", "extop.co", "hipblasltTransform.hsaco", ".dat", "..co",
           "hipblasltExtOpLibrary.dat.zlib", "metadata.yaml", "rr_custom_kernels_gfx950.co", "gfx1201"]

# How to tell each message of the script, and where the path is in it.
LAYOUT_MESSAGES = {
    "library-dir-not-found": r"not found under (\S+);",
    "flat-root-file": r"^flat-root.*: (\S+)",
    "root-payload-file": r"library root: (\S+)",
    "no-arch-dirs": r"^no per-base.* (\S+)$",
    "arch-dir-name": r"target features.*\): (\S+)",
    "stale-uncompressed-dat": r"^both .* in (\S+): (\S+)",
    "missing-required-file": r"required file in (\S+): (\S+)",
    "missing-master": r"master/lazy .*? in (\S+)",
    "missing-arch-specific-file": r"-only file in (\S+): (\S+)",
    "misplaced-arch-specific-file": r"wrong arch dir: (\S+)",
    "filename-arch-mismatch": r"arch suffix.*: (\S+)",
}


def place(rng, folder, names):
    """Most names become files; a few are lost, or are folders or links."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in sorted(set(names) - {".", ".."}):
        kind = rng.choices(["file", "absent", "folder", "link", "dangling"], [94, 3, 1, 1, 1])[0]
        if kind == "file":
            (folder / name).touch()
        elif kind == "folder":
            (folder / name).mkdir()
        elif kind != "absent":
            (folder / name).symlink_to(__file__ if kind == "link" else "nowhere")


def odd_names(rng):
    def made_up():
        return "".join(rng.choices(PIECES, k=rng.randint(1, 5))) + rng.choice(EXTENSIONS)

    return [rng.choice(NOTABLE) if rng.random() < 0.3 else made_up() for _ in range(rng.choice([0, 0, 0, 1, 6]))]


def make_layout(rng, root):
    root.mkdir()
    installed, built = "lib/hipblaslt/library", "library"
    for library in rng.choices([[installed], [built], [built, installed], []], [9, 9, 2, 1])[0]:
        folders = rng.sample(ARCHS, rng.choice([0, 1, 1, 1, 2])) + rng.sample(BAD_FOLDERS, rng.random() < 0.2)
        place(rng, root / library, set(odd_names(rng)) - set(folders))
        for arch in folders:
            dat = [[".dat"], [".dat.zlib"], [".dat", ".dat.zlib"]]
            names = [f"hipblasltTransform_{arch}.hsaco", f"extop_{arch}.co"]
            names += [f"hipblasltExtOpLibrary_{arch}{end}" for end in rng.choices(dat, [9, 9, 1])[0]]
            names += [f"TensileLibrary_{rng.choice(['lazy_', ''])}{arch}{rng.choice(['.dat', '.dat.zlib', '.yaml'])}"]
            names += ["rr_custom_kernels_gfx950.co"] * (rng.random() < (0.8 if arch == "gfx950" else 0.03))
            place(rng, root / library / arch, names + odd_names(rng))


def layout_finding(message, root):
    [(rule, match)] = [(rule, match) for rule, pattern in LAYOUT_MESSAGES.items() if (match := re.search(pattern, message))]
    return f"layout.{rule}", "/".join(match.groups()).removeprefix(str(root)).lstrip("/") or "."


def test_layout_errors_are_upstreams_violations(tmp_path):
    validate = runpy.run_path(str(SHARED / "reference/hipblaslt_layout.py"))["validate"]
    seen, root = Counter(), tmp_path.resolve() / "root"
    for seed in range(TREES):
        make_layout(random.Random(seed), root)
        expected = sorted(layout_finding(message, root) for message in validate(root))
        report = check("hipblaslt-layout", root, "--extra-checks=warn")
        assert sorted((f["rule"], f["path"]) for f in report["findings"] if f["severity"] == "error") == expected, seed
        seen.update({rule for rule, _ in expected} or ["passed"])
        shutil.rmtree(root)
    assert len(seen) == len(LAYOUT_MESSAGES) + 1 and seen["passed"] > TREES / 10, seen


def make_library(rng, root):
    archs = rng.sample(ARCHS, rng.choice([0, 1, 1, 2, 2, 3]))
    stems = ["HH_{}", "SS_{}", "SS_fallback", "fallback_{}", "Fallback_{}", "v1.2_{}", 'a,"b"_{}', "é_{}", "x_lazy_{}"]
    rows = [(arch, "TensileLibrary_" + stem.format(arch), index, index, rng.choice(["Cijk", "a,b", 'say "x"', "two\nlines"]))
            for arch in archs for index, stem in enumerate(rng.choices(stems, [9, 9, 9, 3, 3, 3, 3, 3, 1], k=3))]
    names = [f"{row[1]}.dat" for row in rows] + [f"{row[1]}.co" for row in rows if "fallback" not in row[1]]
    names += [f"TensileLibrary_lazy_{arch if rng.random() < 0.9 else 'gfx803'}.dat" for arch in archs]
    strays = ["old.dat", "old.co", ".hidden.dat", "old.dat.zlib", "OLD.CO", "old_lazy_x.dat", "old_lazy_x.co", "k.hsaco",
              "TensileLibrary_SS_fallback.co", "TensileLibrary_HH_gfx942-xnack-.co"]
    place(rng, root, names + rng.sample(strays, rng.choice([0, 0, 1, 2])))
    order = rng.sample(range(5), 5)
    with open(root / INDEX, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator=rng.choice(["\n", "\r\n"]),
                            quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        for row in [HEADER.split(","), *rows]:
            writer.writerows([[row[column] for column in order]] + [[]] * (rng.random() < 0.1))


def test_index_answers_are_upstreams(tmp_path, monkeypatch, capsys):
    script = compile((SHARED / "reference/tensile_index.py").read_text(), "tensile_index.py", "exec")
    seen, root = Counter(), tmp_path / "root"
    monkeypatch.setattr(sys, "argv", ["tensile_index.py", str(root)])
    for seed in range(TREES):
        make_library(random.Random(seed), root)
        exec(script, {"__name__": "__main__"})
        expected = [line.endswith("True") for line in capsys.readouterr().out.splitlines()]
        report = check("tensile-index", root, "--extra-checks=warn")
        assert [report["summary"][f"{key}_match"] for key in ("metadata", "code_objects", "lazy_count")] == expected, seed
        assert (report["status"] == "passed") == all(expected), seed
        seen[tuple(expected)] += 1
        shutil.rmtree(root)
    assert len(seen) == 8 and seen[True, True, True] > 50, seen
