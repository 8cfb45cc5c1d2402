#include "validators/engine/model/rule.h"

#include "validators/base/text.h"

const struct kg_rule kg_input_rules[] = {
    [KG_INPUT_UNREADABLE] = {
        .id = "input.unreadable",
        .severity = KG_ERROR,
        .summary = "A file or folder cannot be read.",
        .remedy = "Check its permissions and size, and that a link leads to a file inside the tree.",
        .hides_path = true,
    },
    [KG_INPUT_INVALID_YAML] = {
        .id = "input.invalid-yaml",
        .severity = KG_ERROR,
        .summary = "A file is not one valid YAML document in UTF-8.",
        .remedy = "Correct the file at the line given; look for a cut-short write or a merge conflict.",
        .hides_path = true,
    },
    [KG_INPUT_INVALID_JSON] = {
        .id = "input.invalid-json",
        .severity = KG_ERROR,
        .summary = "A file is not one valid JSON value in UTF-8.",
        .remedy = "Correct the file at the line given, or run the tool that wrote it again.",
        .hides_path = true,
    },
    { 0 },
};

const struct kg_rule kg_change_rules[] = {
    [KG_CHANGE_LOST_ARCHITECTURE] = {
        .id = "change.lost-architecture",
        .severity = KG_ERROR,
        .summary = "An architecture that the baseline had is gone.",
        .remedy = "Restore its files or its place among the build's targets. If it was dropped on purpose, waive this finding. Jobs that each build one architecture need a suite each.",
        .extra = true,
    },
    [KG_CHANGE_LOST_PROBLEM_TYPE] = {
        .id = "change.lost-problem-type",
        .severity = KG_WARNING,
        .summary = "An architecture has lost a problem type that the baseline had.",
        .remedy = "Restore the file, unless the type was renamed or another file now serves it.",
        .extra = true,
    },
    [KG_CHANGE_LOST_BENCHMARK] = {
        .id = "change.lost-benchmark",
        .severity = KG_WARNING,
        .summary = "Benchmarks that the base measured are missing, so their times were not compared.",
        .remedy = "Check the benchmark's filter, and that the tool ran to its end. A benchmark that was renamed or removed on purpose needs nothing.",
        .extra = true,
    },
    [KG_CHANGE_SLOWER] = {
        .id = "change.slower",
        .severity = KG_ERROR,
        .summary = "A benchmark, or the whole suite, is slower than its base explains.",
        .remedy = "If you doubt it, run the benchmarks again: the runs of one commit count together. If the slowdown is meant, waive this finding.",
        .extra = true,
    },
    { 0 },
};

const char *kg_severity_name(enum kg_severity severity)
{
    return severity == KG_ERROR ? "error" : severity == KG_WARNING ? "warning" : "off";
}

enum kg_severity kg_severity_named(const char *name)
{
    if (kg_text_equal(name, "error"))
        return KG_ERROR;
    return kg_text_equal(name, "warning") ? KG_WARNING : KG_OFF;
}
