#include "validators/checkers/tensile_logic/private.h"

struct kg_logic_counts kg_logic_summary_count(const struct kg_logic_run *run)
{
    struct kg_logic_counts sum = { 0 };

    for (size_t i = 0; i < run->files.count; i++) {
        const struct kg_logic_counts *counts = &run->files.items[i].counts;
        sum.files += counts->files;
        sum.experimental_skips += counts->experimental_skips;
        sum.other_yaml += counts->other_yaml;
        sum.rocblas_files += counts->rocblas_files;
        sum.chip_id_failures += counts->chip_id_failures;
        sum.total += counts->total;
        sum.keep += counts->keep;
        sum.known_bug_skips += counts->known_bug_skips;
        sum.stale_known_bugs += counts->stale_known_bugs;
        for (size_t rule = 0; rule < KG_LOGIC_RULE_COUNT; rule++)
            sum.places[rule] += counts->places[rule];
    }
    return sum;
}

static void set(json_t *object, const char *key, size_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

void kg_logic_summary_fill(json_t *summary, const struct kg_logic_counts *counts)
{
    json_t *findings = json_object();

    set(summary, "files", counts->files);
    set(summary, "experimental_skips", counts->experimental_skips);
    set(summary, "total", counts->total);
    set(summary, "keep", counts->keep);
    set(summary, "reject", counts->total - counts->keep);
    set(summary, "known_bug_skips", counts->known_bug_skips);
    set(summary, "stale_known_bugs", counts->stale_known_bugs);
    set(summary, "chip_id_failures", counts->chip_id_failures);
    if (counts->rocblas_files)
        set(summary, "rocblas_files", counts->rocblas_files);
    if (counts->other_yaml)
        set(summary, "other_yaml", counts->other_yaml);
    set(findings, "duplicate_indices", counts->places[KG_LOGIC_DUPLICATE_INDEX]);
    set(findings, "dangling_indices", counts->places[KG_LOGIC_DANGLING_INDEX]);
    set(findings, "isa_mismatches", counts->places[KG_LOGIC_ISA_MISMATCH]);
    set(findings, "type_mismatches", counts->places[KG_LOGIC_VALUE_TYPE]);
    set(findings, "xcc_header_mismatches", counts->places[KG_LOGIC_XCC_HEADER]);
    set(findings, "custom_unresolved", counts->places[KG_LOGIC_CUSTOM_UNRESOLVED]);
    json_object_set_new(summary, "findings", findings);
}

void kg_logic_summary_closing_lines(const struct kg_report *report, struct kg_buffer *out)
{
    static const struct {
        const char *label, *key, *unit;
        bool always;
    } lines[] = {
        { "Total  ", "total", "solutions", true },
        { "Keep   ", "keep", "solutions", true },
        { "Reject ", "reject", "solutions", true },
        { "Known-bugs skip  ", "known_bug_skips", "solutions", false },
        { "Chip-ID failures  ", "chip_id_failures", "files", false },
        { "Stale known-bugs  ", "stale_known_bugs", "entries", false },
    };

    for (size_t i = 0; i < KG_COUNT(lines); i++) {
        json_int_t count = json_integer_value(json_object_get(report->summary, lines[i].key));
        if (count || lines[i].always)
            kg_buffer_printf(out, "%s%" JSON_INTEGER_FORMAT " %s\n", lines[i].label, count,
                             lines[i].unit);
    }
}
