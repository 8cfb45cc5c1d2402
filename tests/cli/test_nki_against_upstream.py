"""Generated families, damaged at random, must get the same findings as from upstream's script."""
import json
import os
import random
import re
import runpy
import shutil
from collections import Counter
from pathlib import Path

import pytest
import yaml
from bench import make_nki_dataset
from support import SHARED, check, needs_shared, write_files

FAMILIES = 80
SEED = int(os.environ.get("KG_SEED", 0))

VALUES = [None, True, 0, 1, 1.0, -2.5, "", "all", "TBD", "verbatim", "ported", "unpublished", "workspace:x", "nki-lib",
          "https://huggingface.co/x", "f" * 64, [], ["s0"], ["s0", "zz"], {}, {"id": "s0"}]
LEAKS = ["git.amazon.com", "i-0abcdef12", "cr-0abcdef12", "111122223333 account", "arn:aws:s3", "198.51.100.7", "V123456789",
         "ZORBL", "Vexmoor7", "v2.21.1.0", "account 111122223333", "zorbly", "10.0.0.0", "hf_" + "aB" * 17]
IMPORTS = ["import torch", "from jax import devices", "import os, nki", "try:\n  import neuronxcc\nexcept ImportError:\n  pass",
           "def f():\n  import torch", "if __name__ == '__main__':\n  import torch", "import helper", "from . import helper",
           "class A:\n  import jax", "s = '''\nimport torch\n'''", "x = ("]
DECORATORS = ["@jit", "@a.jit", "@nki.jit.x", "# @nki.jit", "@nki.jit()", " @nki.jit", "@other"]

MESSAGES = {
    r"family\.yaml: \$": "family-schema", r"manifest\.yaml: \$": "manifest-schema", r"\.json: \$": "result-schema",
    "!= dir": "family-name", ": missing ": "missing-file", "non-numpy": "forbidden-import", "no versions": "no-versions",
    "import failed: AssertionError": "missing-function", "import failed: SyntaxError": "python-syntax",
    "import failed": "import-failed", "inconsistent with path": "manifest-identity", " duplicates ": "duplicate-order",
    r"!= sha256\(": "kernel-hash", "verbatim but": "verbatim-hash", "verbatim with": "verbatim-notes",
    "ported without": "ported-notes", "not an @nki": "entry-not-jit", "not in family": "unknown-shape",
    "with origin": "source-origin", "workspace origin": "workspace-origin", "license TBD": "license-tbd",
    ": dep ": "dep-mismatch",
    "internal URL": "internal-url", "instance id": "instance-id", "reservation id": "reservation-id", "account id": "account-id",
    "ARN found": "arn", "IP address": "ip-address", "ticket id": "ticket-id", "confidential": "confidential-name",
}
# Upstream gives these the path of a folder.
OF_THE_FAMILY = {"missing-file", "missing-function", "python-syntax"}
# kernelgate's answers to input on which upstream crashes, or that it takes for something else.
UNUSABLE = {"nki.malformed", "nki.python-syntax", "nki.family-name"}


def slots_of(value):
    for key in value.keys() if isinstance(value, dict) else range(min(len(value), 2)) if isinstance(value, list) else ():
        yield value, key
        yield from slots_of(value[key])


def change_field(dice, family):
    path = dice.choice(sorted(family.glob(dice.choice(["*/manifest.yaml"] * 6 + ["family.yaml", "*/results/*.json"]))))
    load, dump = (json.loads, json.dumps) if path.suffix == ".json" else (yaml.safe_load, yaml.safe_dump)
    document = load(path.read_text())
    for _ in range(dice.randrange(1, 4)):
        holder, key = dice.choice(list(slots_of(document)))
        if dice.random() < 0.2:
            del holder[key]
        else:
            alike = [value for value in VALUES if isinstance(value, type(holder[key]))]
            holder[key] = json.loads(json.dumps(dice.choice(alike if dice.random() < 0.7 else VALUES)))
    path.write_text(dump(document))


def edit_source(dice, family):
    pattern, old, new = dice.choice([
        ("*/kernel.py", "@nki.jit\n", dice.choice(DECORATORS) + "\n"),
        (dice.choice(["inputs.py", "reference.py"]), "\ndef ", f"\n{dice.choice(IMPORTS)}\ndef "),
        (dice.choice(["inputs.py", "reference.py"]), "\ndef ", f"\n{dice.choice(IMPORTS)}\ndef "),
        (dice.choice(["inputs.py", "reference.py"]), "\ndef ", "\ndef other_"),
        ("*/manifest.yaml", "order: 1", "order: 0"),
    ])
    for path in family.glob(pattern):
        path.write_text(path.read_text().replace(old, new))


def add_leaks(dice, family):
    folder = dice.choice(sorted(family.glob("v*"))) / dice.choice([".", ".", "results", "neff", "profile_1"])
    write_files(folder, {dice.choice(["a.md", "a.txt", "a.yml", "a.sh", ".md"]): "\n".join(dice.sample(LEAKS, 4))})


def remove_file(dice, family):
    # Without kernel.py upstream drops the version's other findings.
    files = [path for path in sorted(family.rglob("*.*")) if path.is_file() and path.name not in ("family.yaml", "kernel.py")]
    dice.choice(files).unlink()


def upstream_findings(script, family):
    """None if it crashes."""
    lines = []
    try:
        script["check_family"](str(family), lines)
    except Exception:
        return None
    rules = [next(rule for words, rule in MESSAGES.items() if re.search(words, line)) for line in lines]
    return comparable((rule, Path(line.split(": ")[0]).relative_to(family)) for rule, line in zip(rules, lines))


def comparable(findings):
    counts = Counter((rule, "" if rule in OF_THE_FAMILY else str(path)) for rule, path in findings)
    # Upstream counts patterns where kernelgate counts lines.
    return {(rule, path): 1 if rule == "confidential-name" else count for (rule, path), count in counts.items()}


@needs_shared
@pytest.mark.slow
def test_damaged_families_get_upstreams_findings(tmp_path, monkeypatch):
    monkeypatch.setattr(make_nki_dataset, "KERNEL_BYTES", (0,) * 5)
    make_nki_dataset.main([str(tmp_path), str(FAMILIES), "2"])
    stand_ins = {f"site/{name}.py": "float32 = devices = float" for name in ("numpy", "torch", "nki", "neuronxcc", "jax")}
    write_files(tmp_path, stand_ins | {".nkb_hygiene": "Vexmoor\\d\nregistry: names", "names/a.md": "**Customer**: Zorbl, Inc"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    (tmp_path / "tools").mkdir()
    script = runpy.run_path(shutil.copy(SHARED / "reference/nki_dataset.py", str(tmp_path / "tools")))
    dice, families = random.Random(SEED), sorted(tmp_path.glob("dataset/*/*"))
    for family in families:
        (family / "helper.py").write_text("import torch\n")
        for damage, chance in ((change_field, 0.8), (edit_source, 0.5), (add_leaks, 0.3), (remove_file, 0.15)):
            if dice.random() < chance:
                damage(dice, family)

    findings = check("nki-dataset", tmp_path, "--extra-checks=warn")["findings"]
    seen = Counter()
    for family in families:
        ours = [f for f in findings if (tmp_path / f["path"]).is_relative_to(family)]
        errors = [f for f in ours if f["severity"] == "error" or f["rule"] == "nki.license-tbd"]
        rules, theirs = {f["rule"] for f in errors}, upstream_findings(script, family)
        if theirs is None or "nki.malformed" in rules:
            assert rules & UNUSABLE and theirs != {}, family
            continue
        if ("import-failed", ".") in theirs and any(f["rule"] == "nki.unknown-import" for f in ours):
            continue  # a module was removed; to the scan it could be an installed package
        assert comparable((f["rule"][4:], (tmp_path / f["path"]).relative_to(family)) for f in errors) == theirs, family
        seen.update([*rules, "families"])
    assert seen["families"] > 0.7 * FAMILIES and len(seen) > 22
