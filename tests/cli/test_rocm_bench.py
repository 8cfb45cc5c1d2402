"""Reading the output of hipblaslt-bench and rocblas-bench, and comparing times with a saved report."""
import json
import re

import pytest
from support import SHARED, check, diff, kernelgate, needs_shared, write_files
from support.results import timings
from support.rocm_bench import call, kernel, name, row

SAMPLES = SHARED / "data/rocm-bench"
GEMM = "matmul {} m={} n={} k={}"
WINNER = GEMM.format("NN f16/f16/f16/f32", 1024, 512, 1024) + " beta=1 rotating=512"
SAVED_FORMS = {
    "plain": lambda text: text,
    "crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "utf-16": lambda text: text.encode("utf-16"),
    "in-a-log": lambda text: "+ make, then run\n" * 9000 + text.replace("\n", "\n\nwarning: a, b\n") + "\ndone, 0 failed",
    "prefixed": lambda text: "".join(f"2026-01-01T00:00:{n % 60:02}Z \x1b[0m{line}\n" for n, line in enumerate(text.split("\n"))),
    "logged": lambda text: "".join(f"2026-01-01 00:00:00,{n:03} INFO {line}\n" for n, line in enumerate(text.split("\n"))),
    "capitals": lambda text: re.sub(".*transA.*", lambda header: header[0].upper(), text),
    "semicolons": lambda text: text.replace(",", ";"),
}


@pytest.fixture
def read(tmp_path):
    return lambda text, *flags: check("auto", write_files(tmp_path, {"out": text}) / "out", *flags)


def microseconds(report):
    return {entry[0]: round(entry[1] * 1e6, 4) for each in report["times"]["benchmarks"] for entry in each["entries"]}


def found(report):
    return [(finding["rule"], finding["severity"]) for finding in report["findings"]]


@needs_shared
@pytest.mark.parametrize("form", SAVED_FORMS.values(), ids=SAVED_FORMS)
@pytest.mark.parametrize("file, lines, testbed, expected", [
    ("hipblaslt-bench-2023.txt", None, "unknown", {GEMM.format("NN f32/f32/f32/f32", 128, 128, 128): 10}),
    ("hipblaslt-bench-2024-verify.txt", None, "unknown", {GEMM.format("NN f32/f32/f32/f32", 128, 128, 128): 10.4}),
    ("hipblaslt-bench-2024-freq.txt", (0, 2), "unknown", {GEMM.format("TN bf16/bf16/bf16/f32", 16, 16, 4096): 10.9}),
    ("hipblaslt-bench-2024-freq.txt", (2, 4), "unknown", {GEMM.format("TN bf16/bf16/bf16/f32", 16, 16, 4096): 14.1}),
    ("hipblaslt-bench-2024-winner.txt", (0, 3), "unknown", {WINNER: 16.1189}),
    ("hipblaslt-bench-2024-winner.txt", (3, 6), "unknown", {WINNER: 28.5758}),
    ("hipblaslt-bench-2026-mi350x.txt", None, "AMD Instinct MI350X",
     {GEMM.format("TN bf16/bf16/bf16/f32", 102400, 4096, 2048): 1496.04}),
    ("rocblas-bench-doc.txt", None, "unknown", {"NN m=4096 n=4096 k=4096": 11509.4}),
])
def test_real_output(read, form, file, lines, testbed, expected):
    report = read(form("\n".join((SAMPLES / file).read_text().split("\n")[slice(*lines or [None])])))
    assert (microseconds(report), found(report)) == (expected, [("noise.unmeasured", "warning")])
    assert [(each["testbed"], each["benchmark"]) for each in report["times"]["benchmarks"]] == [
        (testbed, file.split("-")[0] + "-bench")]


@needs_shared
@pytest.mark.parametrize("form", SAVED_FORMS.values(), ids=SAVED_FORMS)
def test_a_real_table_of_rocblas(read, form):
    text = (SAMPLES / "rocblas-bench-gemm-gfx90a.csv").read_text()
    report = read(form(text))
    assert list(microseconds(report).values()) == [float(line.split(",")[-1]) for line in text.split("\n") if line[:5] == "gemm,"]
    assert microseconds(report)["gemm NT f64_c/f64_c/f64_c/f64_c m=1536 n=1536 k=1536 beta=1"] == 1010
    assert report["times"]["benchmarks"][0]["testbed"] == "gfx90a" and report["status"] == "passed"


@needs_shared
def test_one_problem_is_one_entry_in_the_forms_of_2024_and_2026(read):
    def table(file):
        lines = (SAMPLES / file).read_text().split("\n")
        at = next(number for number, line in enumerate(lines) if "transA" in line)
        return dict(zip(lines[at].split(","), lines[at + 1].split(",")))

    old, new = table("hipblaslt-bench-2024-verify.txt"), table("hipblaslt-bench-2026-mi350x.txt")
    new |= {column: value for column, value in old.items() if column in new and column != "bias_type"}
    assert microseconds(read(f"{','.join(new)}\n{','.join(new.values())}\n")) == {
        GEMM.format("NN f32/f32/f32/f32", 128, 128, 128): 10.4}


def test_a_new_column_keeps_the_name_unless_it_tells_two_rows_apart(read):
    newer = row(64, 5, swizzle_a=0, bias_type="bf16_r", flush=1, later="on", avg_MCLK=900)
    assert microseconds(read(call(newer))) == {name(64): 5}
    rows = row(64, 5, flush=0), row(64, 7, flush=1), row(64, 8, lda=2048), row(64, 9, bias_vector=1, bias_type="f32_r")
    assert microseconds(read(call(*rows))) == {
        name(64): 5, name(64, " flush=1"): 7, name(64, " lda=2048"): 8, name(64, " bias=1 bias_type=f32"): 9}


def test_the_fastest_solution_counts_and_separate_calls_are_its_repetitions(read):
    def tuning(fast, slow):
        best = row(64, fast, 1, 8, "64x64x64")
        return call(row(64, slow, 0, 7), best, "Winner: \n", best)

    report = read(tuning(10, 50) + tuning(10.2, 90) + tuning(9.8, 20))
    assert report["findings"] == [] and report["times"]["kernels"] == [kernel("64x64x64")]
    assert report["times"]["benchmarks"][0]["entries"] == [[name(64), 1e-5, 2, 3, 0]]
    assert report["summary"]["per_file"]["out"]["noisiest"]["items_per_second"] == pytest.approx(2 * 64 * 512 * 1024 / 1e-5, 1e-3)
    assert found(read(call(row(64, 10)) + call(row(64, 20)))) == [("noise.too-noisy", "error")]
    assert microseconds(read(call(row(64, 10, 0), row(64, 20, 1)))) == {name(64): 10}


def test_other_functions_and_rows_that_lack_their_types(read):
    preamble = "rocBLAS version: 4.2.0\nQuery device success: there are 1 devices\n"
    text = "N,alpha,incx,incy,rocblas-Gflops,rocblas-GB/s,us\n8,1,1,1, 2, 3, 4\nN,incx,incy,rocblas-GB/s,us\n8,1,1, 3, 5\n" \
           "8,1,1, 3, 9\nfunction,a_type,us\nrotg,f32_r, 6\n"
    report = read((preamble + text) * 2)
    assert report["findings"] == [] and microseconds(report) == {
        "n=8 alpha=1 incx=1 incy=1": 4, "n=8 incx=1 incy=1": 5, "n=8 incx=1 incy=1 #2": 9, "rotg f32": 6}


def test_rows_that_lack_their_types_are_not_lost_among_files(tmp_path):
    def results(double):
        return {f"{kind}gemm.txt": f"M,N,K,rocblas-Gflops,us\n8,8,8, 1, {us}\n" for kind, us in (("d", 9), ("s", double))}

    old, new = write_files(tmp_path / "old", results(5)), write_files(tmp_path / "new", results(10))
    assert microseconds(check("auto", old)) == {"m=8 n=8 k=8": 9, "m=8 n=8 k=8 (file 2)": 5}
    assert diff(old, new)["comparison"]["counts"] == {"slower": 1, "faster": 0, "same": 1, "new": 0}


@pytest.mark.parametrize("text, rule, words", [
    (call(row(8, 5, after={"norm_error": 0.4, "atol": "failed", "rtol": "failed"})), "benchmark-failed", name(8)),
    (call(row(8, 5, after={"norm_error_1": "-nan"})), "benchmark-failed", "-nan"),
    (call("Is supported 0 / Total solutions: 0\nerror: NO solution found! at testing_matmul.hpp:9\n"), "benchmark-failed", "0 /"),
    ("error: NO solution found! at testing_matmul.hpp:9\n", "benchmark-failed", "NO solution"),
    (call("rocBLAS error: No Tensile solution found for { M: 1 }\n"), "benchmark-failed", "M: 1"),
    (call("Segmentation fault\n"), "benchmark-failed", "printed no result"),
    (call(row(8, 5))[:-20], "malformed", "has 22 values; expected 24"),
    (call(row(8, 5).split("\n")[0]), "malformed", "no row of 24 values"),
    (call(row(8, 5))[:-2] + "fast", "malformed", "the time is 'fast'"),
    (call(row(8, 5)) + "T,N,0,1,16", "malformed", "has 5 values"),
])
def test_a_failure_is_one_error_alone_or_among_results(tmp_path, text, rule, words):
    report = check("auto", write_files(tmp_path, {"alone/a.log": text, "mixed/a.log": call(row(64, 5)) + text}))
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    assert [(each["rule"], each["path"]) for each in errors] == [
        (f"noise.{rule}", "alone/a.log"), (f"noise.{rule}", "mixed/a.log")]
    assert all(words in finding["message"] and finding["line"] for finding in errors)


@pytest.mark.parametrize("checker", ["auto", "benchmark-noise"])
def test_a_folder_passes_with_one_warning_unless_a_threshold_is_asked_for(tmp_path, checker):
    others = {"notes.txt": "rocblas-bench -m 1", "app.log": "rocBLAS info: x\nrocBLAS error: y\n",
              "test.log": call("[==========] Running 1 test\nNO solution found!\n")}
    write_files(tmp_path, others | {file: call(row(m, 5)) for m, file in enumerate(["a.txt", "b.json", "c"], 1)})
    report = check(checker, tmp_path)
    assert (report["summary"]["files"], found(report)) == (3, [("noise.unmeasured", "warning")])
    assert found(check(checker, tmp_path, "--noise-threshold=1")).count(("noise.nothing-judged", "error")) == 3


def test_standard_input_is_read(tmp_path):
    done = kernelgate("check", "auto", "-", "--format=json", input=call(row(64, 5)), env={"TMPDIR": str(tmp_path)})
    assert (done.returncode, microseconds(json.loads(done.stdout)), list(tmp_path.iterdir())) == (0, {name(64): 5}, [])


def test_auto_takes_json_in_capitals_and_a_named_checker_says_what_it_left(tmp_path):
    noisy = timings({"a": [1, 2]})
    write_files(tmp_path, {"a.json": timings({"a": [1, 1]}), "b.JSON": noisy, "sub/c.json": noisy, "README.md": "text"})
    assert [finding["path"] for finding in check("auto", tmp_path)["findings"]] == ["b.JSON", "sub/c.json"]
    (finding,) = check("benchmark-noise", tmp_path)["findings"]
    assert (finding["rule"], finding["severity"]) == ("noise.left-out", "warning") and "b.JSON, sub/c.json" in finding["message"]


def test_a_file_with_no_noise_figure_has_no_warning_for_each_entry(read):
    report = read(timings(dict.fromkeys("abcd", [1])), "--accept-high-noise")
    assert sorted(found(report)) == [("noise.nothing-judged", "warning"), ("noise.unmeasured", "warning")]


@pytest.fixture
def against(tmp_path):
    def against(old, new, edit=lambda report: report):
        write_files(tmp_path, {"old.json": old, "new.json": new})
        (tmp_path / "base").write_text(json.dumps(edit(check("auto", tmp_path / "old.json"))))
        done = kernelgate("check", "auto", tmp_path / "new.json", "--baseline", tmp_path / "base", "--gate=new", "--format=json")
        report = json.loads(done.stdout)
        changes = {each["subject"]: each for each in report["findings"] if each["rule"].startswith("change.")}
        return done.returncode, report, changes
    return against


def test_a_baseline_is_the_only_history_and_names_a_changed_kernel(against):
    status, report, changes = against(call(row(8, 5, index=1), row(16, 5, index=2), row(32, 5)),
                                      call(row(8, 10, index=1, tile="64x64x64"), row(16, 5.5, index=3)))
    slower, lost = changes[f"AMD Instinct MI300X / hipblaslt-bench / {name(8)}"], changes["AMD Instinct MI300X"]
    assert (status, len(changes), report["comparison"]["counts"]) == (1, 2, {"slower": 1, "faster": 0, "same": 1, "new": 0})
    assert "2.00 times" in slower["message"] and "kernel changed from …MT256x256x64… to …MT64x64x64…" in slower["message"]
    assert (lost["rule"], lost["severity"]) == ("change.lost-benchmark", "warning") and name(32) in lost["message"]


def test_two_files_are_paired_whatever_their_names_and_a_slow_machine_hides_no_large_change(against):
    def suite(factor, **ratios):
        return timings({f"k{n}": [factor * ratios.get(f"k{n}", 1) * time for time in (1, 1.001)] for n in range(20)})

    assert against(suite(1), suite(1.02))[::2] == (0, {})
    assert list(against(suite(1), suite(10))[2]) == ["unknown"]
    assert list(against(suite(1), suite(1.45, k3=2.1 / 1.45))[2]) == ["unknown / new / k3"]


def test_each_part_of_a_baseline_has_its_times(tmp_path):
    def tree(name, us):
        files = {"a/x.json": timings({'"a"\t': [us, us], "b": [1, 1]}), "b/y.log": call(row(8, us, index=1))}
        return write_files(tmp_path / name, files)

    (tmp_path / "base").write_text(kernelgate("check", tree("old", 5), "--format=json").stdout)
    report = check("auto", tree("new", 50), "--baseline", tmp_path / "base")
    assert [part["comparison"]["counts"]["slower"] for part in report["parts"]] == [1, 1]


def test_a_baseline_without_times_says_that_none_was_compared(against):
    status, report, changes = against(timings({"a": [1, 1]}), timings({"a": [9, 9]}), lambda report: report | {"times": None})
    assert (status, changes) == (0, {}) and "the baseline holds none" in report["comparison"]["note"]


def test_a_diff_of_two_files_fails_on_a_slowdown_and_needs_a_time_on_one_testbed(tmp_path):
    write_files(tmp_path, {"monday.log": call(row(8, 5)), "elsewhere.txt": row(8, 5)})
    done = kernelgate("diff", tmp_path / "monday.log", "-", input=call(row(8, 10)))
    assert done.returncode == 1 and "1 known warning of noise.unmeasured" in done.stdout and name(8) in done.stdout
    assert "--testbed" in diff(tmp_path / "monday.log", tmp_path / "elsewhere.txt")["error"]
    assert diff(tmp_path / "monday.log", tmp_path / "elsewhere.txt", "--testbed=any")["comparison"]["counts"]["same"] == 1


def test_the_remedy_for_noise_suits_a_cpu_too():
    shown = kernelgate("check", "-", input=timings({"a": [1, 2]})).stdout
    assert "Run it on an idle machine" in shown and "GPU" not in shown
