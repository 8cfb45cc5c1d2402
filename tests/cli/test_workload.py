"""What a library can run, and whether it runs a workload. tests/runtime/workload asks the real runtimes."""
import json
import shutil
import zlib

import msgpack
import pytest
from support import SAMPLES, SHARED, check, diff, kernelgate, needs_shared, unpack_shared, write_files, zstd
from support.library_trees import KERNELS, pack
from support.workloads import CELLS, GRID, call, library, predicate

SMALL, LARGE = KERNELS
BOTH = ["NN", "TN"]
SUPPORT = {"f16/f16/f16/f32": BOTH, "f32/f32/f32/f32": BOTH, "f32/f32/f32/xf32": BOTH, "i8/i8/i32/i32": BOTH}
ROCBLAS = SAMPLES / "library/rocblas"
SGEMM = "./rocblas-bench -f gemm -r f32_r --transposeA N --transposeB N -m 64 -n 64 -k 64\n"
LOGS = SHARED / "data/runtime/logs"


@pytest.fixture
def judge(tmp_path):
    def judge(log, *flags, files=None, target=None):
        write_files(tmp_path, {"model.log": log})
        target = target or write_files(tmp_path / "rocm", files or library())
        return check("auto", target, "--workload", tmp_path / "model.log", *flags)
    return judge


def answers(report):
    return [(each["line"], each["served"], each["kernel"]) for each in report["summary"]["workload"]]


def found(report):
    return [(finding["rule"], finding["path"], finding["line"]) for finding in report["findings"]]


def real_sample(name):
    return unpack_shared("library/real-library.tar.zst") / "real-library" / name


def test_every_report_says_what_each_gpu_serves(tmp_path):
    files = library(["gfx90a"]) | library(["gfx1100"], [("f16", "TN")])
    write_files(tmp_path, files)
    summary = check("auto", tmp_path)["summary"]
    assert summary["support"] == {"gfx90a": SUPPORT, "gfx1100": {"f16/f16/f16/f32": ["TN"]}}
    size = sum(len(content) for name, content in files.items() if "gfx1100" in name)
    assert summary["gpus"]["gfx1100"] == {"solutions": 2, "bytes": size}
    assert f"  gfx1100  2 solutions, {size / 1000:.0f} kB: f16 (TN)\n" in kernelgate("check", tmp_path).stdout
    assert "| f16/f16/f16/f32 | NN TN | TN |" in kernelgate("check", tmp_path, "--format=markdown").stdout
    assert "<td>i8/i8/i32/i32</td><td>NN TN</td><td class=plain>–</td>" in kernelgate("check", tmp_path, "--format=html").stdout


def test_compressed_catalogs_and_reordered_keys_give_the_same_answers(judge):
    def reordered(value):
        if isinstance(value, dict):
            return {key: reordered(item) for key, item in reversed(value.items())}
        return [reordered(item) for item in value] if isinstance(value, list) else value

    files = {name + ".zlib" if name.endswith(".dat") else name:
             zlib.compress(pack(reordered(msgpack.unpackb(data)))) if name.endswith(".dat") else data
             for name, data in library().items()}
    report = judge(call() + call(m=8, n=8, k=8) + call("i8", m=1), files=files)
    assert report["summary"]["support"] == {"gfx1100": SUPPORT}
    assert answers(report) == [(1, True, LARGE), (2, True, SMALL), (3, False, None)]


def test_a_problem_with_no_kernel_is_explained_once_for_its_kind(judge):
    report = judge("Loading the model\n" + call() + call("i8", m=1) + call("i8", m=1) + call("i8", m=2, n=7))
    assert report["summary"]["workload"][:2] == [{"line": 2, "architecture": "gfx1100", "served": True, "kernel": LARGE},
                                                 {"line": 3, "architecture": "gfx1100", "served": False, "kernel": None}]
    assert (found(report), report["findings"][0]["count"]) == ([("workload.unserved", "model.log", 3)], 2)
    assert report["findings"][0]["message"] == (
        "gfx1100 has no kernel for i8 to i32, NN, with m = 1 (2 problems, first at line 3); it needs m of 4 or more. "
        "4 x 4096 x 4096 is served. TN is served.")


@pytest.mark.parametrize("line, conditions, ending", [
    (call(more="--bias_vector --bias_source d"), [],
     "the closest kernel lacks a bias of f32. It is served without a bias of f32."),
    (call("bf16"), [], "it has none for these types and transposes. A plain product in f16 is served."),
    (call(k=100), [predicate("BoundSizeMultiple", 32, index=-1)],
     "it needs k to be a multiple of 32. 4096 x 4096 x 128 is served. TN is served."),
    (call(more="--ldd 16777216"), [predicate("BufferStoreOffsetLimitCheck", 128)],
     "it needs a smaller ldd, for 32-bit offsets (BufferStoreOffsetLimitCheck). 4096 x 4096 x 4096 is served. TN is served."),
    (call(), [predicate("Not", predicate("SizeGreaterThan", 2048, index=1))],
     "it needs a call that meets Not. 2048 x 2048 x 4096 is served. TN is served."),
])
def test_the_message_names_the_condition_and_a_problem_that_is_served(judge, line, conditions, ending):
    [finding] = judge(line, files=library(conditions={("f16", "NN"): conditions}))["findings"]
    assert finding["message"].endswith("(1 problem, at line 1); " + ending)


def test_hipblaslt_takes_any_solution_where_its_tables_give_none_but_not_for_tf32(judge):
    tf32 = call("f32", m=99).replace("--compute_type f32_r", "--compute_type xf32_r")
    log = call("f32", m=64, n=64, k=64) + call("f32") + call("f32", m=99) + tf32
    report = judge(log, files=library(node=GRID | {"distance": "Equality"}))
    assert answers(report) == [(1, True, SMALL), (2, True, LARGE), (3, True, None), (4, False, None)]
    assert "f32/f32/f32/xf32" not in report["summary"]["support"]["gfx1100"]


@pytest.mark.parametrize("files, name", [
    (library(conditions={("f16", "NN"): [predicate("OfALaterRelease", 1)]}), "predicate OfALaterRelease"),
    (library(conditions={("f16", "NN"): [predicate("Not", predicate("AILessThanEqual", 1.5))]}), "predicate AILessThanEqual"),
    (library(node={"type": "Prediction", "table": [0, 1]}), "node Prediction"),
], ids=["unknown", "negated", "node"])
def test_what_cannot_be_evaluated_is_never_taken_for_true(judge, files, name):
    report = judge(call(), files=files)
    [error] = [finding for finding in report["findings"] if finding["severity"] == "error"]
    assert (answers(report), error["rule"]) == ([(1, None, None)], "workload.unjudged")
    assert error["message"].endswith(f"kernelgate cannot evaluate the {name}.")
    assert "NN" not in report["summary"]["support"]["gfx1100"].get("f16/f16/f16/f32", [])
    assert "NN" in report["summary"]["gpus"]["gfx1100"]["unjudged"]["f16/f16/f16/f32"]


def test_a_shard_that_will_not_load_serves_nothing(judge):
    files = library(conditions={("f32", "NN"): [predicate("UseE", 1)]})
    del files["lib/hipblaslt/library/TensileLibrary_f16_NN_gfx1100.dat"]
    report = judge(call() + call("f32") + call("i8"), files=files)
    assert answers(report) == [(1, False, None), (2, False, None), (3, True, LARGE)]


def test_rows_that_ask_for_a_cu_count_need_that_count_and_a_gpu_keeps_its_spelling(judge):
    files = library(["gfx90a"])
    name = "lib/hipblaslt/library/TensileLibrary_lazy_gfx90a.dat"
    master = msgpack.unpackb(files[name])
    gpu = master["library"]["rows"][0]["predicate"]
    gpu["value"] = predicate("And", [gpu["value"], predicate("CUCount", 104)])
    report = judge(call(), "--architecture=gfx90a,gfx90a_104cu:sramecc+,gfx942", files=files | {name: pack(master)})
    assert [(each["architecture"], each["served"]) for each in report["summary"]["workload"]] == [
        ("gfx90a", False), ("gfx90a_104cu:sramecc+", True), ("gfx942", False)]


def test_a_log_is_read_as_people_save_it(judge):
    profile = ("- { function: matmul, M: 8, N: 8, K: 8, transA: T, transB: N, : , a_type: f16_r, b_type: f16_r, c_type: f16_r, "
               "d_type: f16_r, compute_type: c_f32_r, bias_vector: false, call_count: 9 }\n")
    log = ("\ufeff" + call() + "\n" + "50%\r\0" * 300000 + "[rank 0] /opt/" + call(m=8, n=8, k=8) + profile + "# " + call("bf16")
           + "hipblaslt-bench --version\n./hipblaslt-bench -m 8 -n 8 \\\n  -k=8 -r f32_r | tee -m out\n"
           + "./rocblas-bench -f gemv -r f32_r -m 1 -n 1\n" + call().rstrip() + call("f32"))
    report = judge(log.replace("\n", "\r\n"))
    assert answers(report) == [(1, True, LARGE), (3, True, SMALL), (4, True, SMALL), (7, True, SMALL), (10, True, LARGE),
                               (10, True, LARGE)]
    assert (report["status"], report["summary"]["workload_log"]["other_lines"]) == ("passed", 3)


@pytest.mark.parametrize("command, profile", [
    (call("i8", "TN", more="--bias_vector --bias_source a --gradient --use_e --aux_type f16_r --scaleC --scaleD"),
     "- { function: matmul, M: 4096, N: 4096, K: 4096, alpha: 1, beta: 0, transA: T, transB: N, scaleA: 0, scaleC: 1, scaleD: 1, "
     "swizzleA: false, gradient: true, use_e: true, bias_vector: true, bias_source: a, a_type: i8_r, b_type: i8_r, "
     "c_type: i32_r, d_type: i32_r, bias_type: f32_r, aux_type: f16_r, compute_type: c_i32_r, call_count: 2 }"),
    ("./rocblas-bench -f gemm_batched -r f64_c --transposeA C --transposeB N -m 1 -n 2 -k 3 --batch_count 4 --atomics_allowed",
     "- { rocblas_function: \"rocblas_zgemm_batched\", atomics_mode: atomics_allowed, transA: 'C', transB: 'N', M: 1, N: 2, "
     "K: 3, batch_count: 4, call_count: 1 }"),
], ids=["hipblaslt", "rocblas"])
def test_the_two_forms_of_a_call_are_one_problem(judge, command, profile):
    summary = judge(f"{command}\n{profile}", target=ROCBLAS if "rocblas" in command else None)["summary"]
    assert (len(summary["workload"]), summary["workload_log"]["gemms"]) == (4 if "rocblas" in command else 2, 1)


def test_a_long_log_lists_each_problem_once(judge):
    assert answers(judge((call() + call("i8", m=1)) * 10000)) == [(1, True, LARGE), (2, False, None)]


def test_a_line_that_cannot_be_read_is_located_and_the_rest_are_judged(judge):
    report = judge(call(m="$M") + call()[:100] + "\n" + call("f17") + "- { function: matmul, M: 8, N: 8, K: 8\n" + call()
                   + call(more="--grouped_gemm"))
    assert [(finding["line"], finding["rule"], finding["message"]) for finding in report["findings"]] == [
        (1, "workload.bad-line", "m is '$M'; expected a whole number from 0 up"),
        (2, "workload.bad-line", "the call has no a_type"),
        (3, "workload.bad-line", "a_type is 'f17_r'; expected a type such as f16_r"),
        (4, "workload.bad-line", "the line is cut short: it has no closing brace"),
        (6, "workload.unjudged", "kernelgate does not know how the runtime chooses a kernel for a grouped GEMM")]
    assert answers(report) == [(5, True, LARGE), (6, None, None)]


@pytest.mark.parametrize("log, cause", [("", "it has no GEMM"), ("epoch 1\n", "it has no GEMM"),
                                        (call().encode("utf-16"), "UTF-16"),
                                        (SGEMM, "this is hipBLASLt, and the log has no call of it")],
                         ids=["empty", "other output", "utf-16", "other library"])
def test_a_run_that_judges_nothing_is_an_error(judge, log, cause):
    report = judge(log)
    assert report["status"] == "error" and cause in report["error"]


def test_a_workload_is_judged_with_the_extra_checks_off(judge):
    assert found(judge(call("i8", m=1), "--extra-checks=off")) == [("workload.unserved", "model.log", 1)]


def test_each_line_goes_to_its_own_library(judge, tmp_path):
    log = call("i8", m=1) + SGEMM + SGEMM.replace("f32_r", "f64_c")
    alone = judge(log)
    assert (answers(alone), alone["summary"]["workload_log"]["other_library"]) == ([(1, False, None)], 2)
    shutil.copytree(ROCBLAS, tmp_path / "rocm/lib/rocblas")
    whole = judge(log, "--path-prefix=build")
    assert [{line for line, _, _ in answers(part)} for part in whole["parts"]] == [{1}, {2, 3}]
    assert [part["summary"]["workload_log"]["other_library"] for part in whole["parts"]] == [0, 0]
    assert set(found(whole)) == {("workload.unserved", "model.log", 1), ("workload.unserved", "model.log", 3)}


def test_a_diff_gives_both_sides_and_fails_for_a_lost_cell(tmp_path):
    old = write_files(tmp_path / "old", library(["gfx90a", "gfx942", "gfx1100"], CELLS[1:]))
    new = write_files(tmp_path / "new", library(["gfx942"], CELLS[1:]) | library(["gfx1100"], CELLS[:-2]))
    report = diff(old, new)
    assert [(finding["rule"], finding["subject"]) for finding in report["findings"] if finding["severity"] == "error"] == [
        ("change.lost-architecture", "gfx90a"), ("change.lost-support", "gfx1100 i8/i8/i32/i32 NN"),
        ("change.lost-support", "gfx1100 i8/i8/i32/i32 TN")]
    change = report["changes"]["gpus"]["gfx1100"]
    assert (change["before"]["solutions"], change["after"]["solutions"]) == (10, 8)
    assert (change["gained"], change["lost"]) == ({"f16/f16/f16/f32": ["NN"]}, {"i8/i8/i32/i32": BOTH})
    done = kernelgate("diff", old, new)
    assert done.returncode == 1 and "; gained f16/f16/f16/f32 (NN); lost i8/i8/i32/i32 (NN TN)\n" in done.stdout
    assert "| i8/i8/i32/i32 | **NN TN → –** | NN TN | **NN TN → –** |" in kernelgate("diff", old, new, "--format=markdown").stdout
    assert kernelgate("diff", old, new, "--architecture=gfx942").returncode == 0


def test_a_diff_names_the_problems_whose_kernel_changed_but_not_those_whose_name_grew(tmp_path):
    old = write_files(tmp_path / "old", library(cells=CELLS[:-2], kernels=["Cijk_MT16x16_PGR1", "Cijk_MT64x64_PGR1"]))
    new = write_files(tmp_path / "new", library(cells=CELLS[2:], kernels=["Cijk_MT16x16_SK0_PGR1", "Cijk_MT96x64_SK0_PGR1"]))
    write_files(tmp_path, {"model.log": call() + call("f32") + call("f32", m=8, n=8) + call("i8")})
    arguments = [old, new, "--workload", tmp_path / "model.log"]
    changes = diff(*arguments)["changes"]["workload"]
    assert [(each["line"], each["change"]) for each in changes["problems"]] == [(1, "lost"), (2, "other_kernel"), (4, "gained")]
    assert "line 2: f32, NN: 4096 x 4096 x 4096 | MT64x64 → MT96x64\n" in kernelgate("diff", *arguments).stdout


def test_a_run_without_the_workload_fixes_none_of_its_findings(judge, tmp_path):
    write_files(tmp_path, {"baseline.json": json.dumps(judge(call("i8", m=1)))})
    assert check("auto", tmp_path / "rocm", "--baseline", tmp_path / "baseline.json")["counts"]["fixed"] == 0
    assert judge(call(), "--baseline", tmp_path / "baseline.json")["counts"]["fixed"] == 1


@needs_shared
def test_the_sample_gives_the_real_runtimes_answers_where_it_has_the_shards(judge):
    recorded = map(json.loads, zstd((SHARED / "data/runtime/workload.jsonl.zst").read_bytes(), "-d").splitlines())
    cases = [case for case in recorded if case["library"] == "hipblaslt" and "f16 " not in case["problem"][:22]]
    report = judge("\n".join(case["line"] for case in cases), target=real_sample("hipblaslt-gfx1151"))
    assert len(cases) > 900
    for case, (_, served, kernel) in zip(cases, answers(report), strict=True):
        kernels = case["kernels"]["gfx1151_20cu"]
        assert served is (kernels is not None) and kernel in [None, *(kernels or [])], case["problem"]


@needs_shared
def test_a_type_that_leaves_the_samples_master_is_lost_support(tmp_path):
    old = real_sample("hipblaslt-gfx1151")
    new = shutil.copytree(old, tmp_path / "library", copy_function=shutil.copyfile, ignore=shutil.ignore_patterns("*_DD_*"))
    master = msgpack.unpackb((old / "TensileLibrary_lazy_gfx1151.dat").read_bytes())
    for node in master["library"]["rows"][0]["library"]["map"].values():
        for inner in [node, *(row["library"] for row in node["rows"] if "rows" in row["library"])]:
            inner["rows"] = [row for row in inner["rows"] if "_DD_" not in row["library"].get("value", "")]
    (new / "TensileLibrary_lazy_gfx1151.dat").write_bytes(pack(master))
    assert [finding["subject"] for finding in diff(old, new)["findings"] if finding["rule"] == "change.lost-support"] == [
        f"gfx1151 f64/f64/f64/f64 {pair}" for pair in ("NN", "NT", "TN", "TT")]


@needs_shared
@pytest.mark.slow
def test_every_real_log_is_read(judge):
    logs = [path.read_text() for path in sorted(LOGS.iterdir())]
    whole = judge("\n".join(logs), target=real_sample("."))
    assert {finding["rule"] for finding in whole["findings"]} == {"workload.unserved"}
    assert sum(len(answers(part)) for part in whole["parts"]) == sum(len(log.strip().splitlines()) for log in logs)
