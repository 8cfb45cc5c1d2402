#include "validators/checkers/benchmark_noise/rules.h"

const struct kg_rule kg_noise_rules[KG_NOISE_RULES + 1] = {
    [KG_NOISE_UNKNOWN_FORMAT] = {
        .id = "noise.unknown-format",
        .severity = KG_ERROR,
        .summary = "A .json file is not a result file of primbench, Google Benchmark, NVBench or"
                  " hyperfine.",
        .remedy = "Keep other JSON files out of the results folder, or write the results with "
                  "the tool's own JSON output.",
        .hides_path = true,
    },
    [KG_NOISE_MALFORMED] = {
        .id = "noise.malformed",
        .severity = KG_ERROR,
        .summary = "A result file, or an entry in it, lacks what its format requires.",
        .remedy = "Run the benchmark again, and check the file as the tool wrote it.",
    },
    [KG_NOISE_NO_SPECIALIZATIONS] = {
        .id = "noise.no-specializations",
        .severity = KG_ERROR,
        .summary = "A result file has no entries.",
        .remedy = "Check the benchmark's filter: it matched nothing.",
        .hides_path = true,
    },
    [KG_NOISE_TOO_NOISY] = {
        .id = "noise.too-noisy",
        .severity = KG_ERROR,
        .summary = "An entry's timings vary by more than the threshold.",
        .remedy = "Run it on an idle GPU with fixed clocks, or give it more work or more time "
                  "per sample.",
    },
    [KG_NOISE_UNMEASURED] = {
        .id = "noise.unmeasured",
        .severity = KG_WARNING,
        .summary = "An entry has no usable noise figure.",
        .remedy = "Repeat the measurement: --benchmark_repetitions for Google Benchmark, "
                  "--min-samples for NVBench, --runs for hyperfine.",
    },
    [KG_NOISE_BENCHMARK_FAILED] = {
        .id = "noise.benchmark-failed",
        .severity = KG_WARNING,
        .summary = "The tool recorded that a benchmark failed.",
        .remedy = "Fix the benchmark or the command; its timings are left out until then.",
    },
    [KG_NOISE_DUPLICATE_NAME] = {
        .id = "noise.duplicate-name",
        .severity = KG_WARNING,
        .summary = "Two entries of a file have the same name.",
        .remedy = "Give each its own name; until then history tells them apart by their order "
                  "alone.",
    },
    [KG_NOISE_NO_THRESHOLD] = {
        .id = "noise.no-threshold",
        .severity = KG_WARNING,
        .summary = "A file was not judged, since no threshold applies to it.",
        .remedy = "Give the noise-threshold option.",
    },
    [KG_NOISE_SMALL_SIZE] = {
        .id = "noise.small-size",
        .severity = KG_WARNING,
        .summary = "The benchmark ran on less than 128 MiB, where launch overhead and caches add"
                  " noise.",
        .remedy = "Run it with a --size of at least 128 MiB.",
    },
    [KG_NOISE_DRY_RUN] = {
        .id = "noise.dry-run",
        .severity = KG_WARNING,
        .summary = "The file comes from a dry run, so its figures are placeholders.",
        .remedy = "Run the benchmark without --dry.",
    },
    [KG_NOISE_DEBUG_BUILD] = {
        .id = "noise.debug-build",
        .severity = KG_WARNING,
        .summary = "The benchmark was built for debugging.",
        .remedy = "Build it in release mode.",
    },
    [KG_NOISE_COUNT_MISMATCH] = {
        .id = "noise.count-mismatch",
        .severity = KG_WARNING,
        .summary = "A file holds another number of specializations than it announces.",
        .remedy = "Run the benchmark again, and check the file as the tool wrote it.",
    },
    [KG_NOISE_TIMEOUT] = {
        .id = "noise.timeout",
        .severity = KG_WARNING,
        .summary = "A specialization ran out of time before its noise settled.",
        .remedy = "Look for other load or throttling on the GPU, or raise --noise-timeout-secs.",
    },
};
