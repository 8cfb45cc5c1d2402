#include "validators/checkers/benchmark_noise/private.h"

#define REMEDY(name, remedy) remedy

const struct kg_rule kg_noise_rules[KG_NOISE_RULES + 1] = {
    [KG_NOISE_UNKNOWN_FORMAT] = {
        .id = "noise.unknown-format",
        .severity = KG_ERROR,
        .summary = "A .json file is in none of the formats of benchmark results.",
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
        .remedy = "Run it on an idle machine with fixed clocks, or give it more work or more time "
                  "per sample. If it is noisy by nature, give it a threshold in "
                  "noise-thresholds.",
    },
    [KG_NOISE_UNMEASURED] = {
        .id = "noise.unmeasured",
        .severity = KG_WARNING,
        .summary = "An entry has no usable noise figure.",
        .remedy = "Repeat the measurement." KG_NOISE_FORMATS(REMEDY),
        .extra = true,
    },
    [KG_NOISE_BENCHMARK_FAILED] = {
        .id = "noise.benchmark-failed",
        .severity = KG_ERROR,
        .summary = "The tool recorded that a benchmark failed.",
        .remedy = "Fix the benchmark or the command; its timings are left out until then.",
        .extra = true,
    },
    [KG_NOISE_DUPLICATE_NAME] = {
        .id = "noise.duplicate-name",
        .severity = KG_WARNING,
        .summary = "Two entries of a file have the same name.",
        .remedy = "Give each its own name; until then history tells them apart by their order "
                  "alone.",
        .extra = true,
    },
    [KG_NOISE_NOTHING_JUDGED] = {
        .id = "noise.nothing-judged",
        .severity = KG_ERROR,
        .summary = "No entry of a file has a noise figure to hold to the threshold.",
        .remedy = "Repeat each measurement, or give accept-high-noise to only record the times.",
        .extra = true,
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
        .severity = KG_ERROR,
        .summary = "The file comes from a dry run, so its figures are placeholders.",
        .remedy = "Run the benchmark without --dry.",
        .extra = true,
    },
    [KG_NOISE_DEBUG_BUILD] = {
        .id = "noise.debug-build",
        .severity = KG_WARNING,
        .summary = "The benchmark was built for debugging.",
        .remedy = "Build it in release mode.",
        .extra = true,
    },
    [KG_NOISE_COUNT_MISMATCH] = {
        .id = "noise.count-mismatch",
        .severity = KG_ERROR,
        .summary = "A file holds another number of specializations than it announces.",
        .remedy = "Run the benchmark again, and check the file as the tool wrote it.",
        .extra = true,
    },
    [KG_NOISE_TIMEOUT] = {
        .id = "noise.timeout",
        .severity = KG_WARNING,
        .summary = "A specialization ran out of time before its noise settled.",
        .remedy = "Look for other load or throttling, or raise --noise-timeout-secs.",
        .extra = true,
    },
    [KG_NOISE_CPU_SCALING] = {
        .id = "noise.cpu-scaling",
        .severity = KG_WARNING,
        .summary = "The CPU's clock rate was free to change while the benchmark ran.",
        .remedy = "Pin it with `cpupower frequency-set --governor performance`.",
        .extra = true,
    },
    [KG_NOISE_LEFT_OUT] = {
        .id = "noise.left-out",
        .severity = KG_WARNING,
        .summary = "The folder holds result files that the named checker does not take.",
        .remedy = "Give recursive for those in sub-folders, end their names in .json, or use auto.",
        .extra = true,
    },
};
