#include "validators/engine/compare/compare.h"

#include <string.h>

#include "validators/engine/compare/change.h"
#include "validators/engine/compare/earlier_faults.h"
#include "validators/engine/compare/losses.h"
#include "validators/engine/compare/private.h"
#include "validators/engine/model/checker.h"
#include "validators/engine/model/parts.h"

static bool is_narrower(const struct kg_report *report, const struct kg_report *baseline,
                        struct kg_arena *arena)
{
    const char *narrowing = kg_report_narrowing(report, arena);
    return *narrowing && strcmp(narrowing, kg_report_narrowing(baseline, arena)) != 0;
}

struct kg_baselines kg_baselines_in(const struct kg_report *earlier, const struct kg_report *report,
                                    struct kg_arena *arena)
{
    struct kg_baseline *of_parts = kg_arena_alloc(arena, kg_parts_count(report), sizeof *of_parts);

    for (size_t i = 0; earlier && i < kg_parts_count(report); i++) {
        const struct kg_report *old = kg_parts_counterpart(report, i, earlier);
        of_parts[i] =
            (struct kg_baseline){ old, old && is_narrower(kg_parts_at(report, i), old, arena) };
    }
    return (struct kg_baselines){ .of_parts = of_parts };
}

static void mark_new(struct kg_report *report, struct kg_matches *matches)
{
    bool has_new_places = false;

    report->new_count = 0;
    for (size_t i = 0; i < report->findings.count; i++) {
        struct kg_finding *finding = &report->findings.items[i];
        const struct kg_finding *old = matches->old_of[i];
        bool has_new_place = old && kg_new_places_find(report, matches, old, finding);
        finding->is_new = !old || has_new_place || old->severity < finding->severity ||
                          old->count < finding->count;
        report->new_count += finding->is_new;
        has_new_places |= has_new_place;
        if (old && strcmp(kg_finding_identity(old), finding->fingerprint) != 0)
            finding->origin = kg_arena_strdup(&report->arena, kg_finding_identity(old));
    }
    /* A finding that points at its new place has another line. */
    if (has_new_places)
        kg_findings_sort(&report->findings);
}

/* With `only_sent_files`, a finding can be fixed only in a file that the report has. */
static struct kg_findings list_fixed(struct kg_report *report, const struct kg_findings *before,
                                     const struct kg_matches *matches, bool only_sent_files,
                                     struct kg_arena *arena)
{
    struct kg_earlier_faults earlier_faults = { &report->findings, .arena = arena };
    struct kg_findings fixed = { 0 };

    for (size_t i = 0; i < before->count && !report->truncated; i++) {
        const struct kg_finding *old = &before->items[i];
        if (matches->is_matched[i] || !kg_coverage_reaches(&report->coverage, old) ||
            kg_earlier_faults_hide(&earlier_faults, old))
            continue;
        if (!only_sent_files || (strcmp(old->path, ".") != 0 &&
                                 kg_presence_has(&report->presence, old->path, KG_PRESENCE_FILE)))
            KG_PUSH(arena, &fixed, *old);
    }
    return fixed;
}

/* Gives the baseline's findings that are fixed. */
static struct kg_findings compare_part(struct kg_report *report, const struct kg_baseline *baseline,
                                       bool is_trial, struct kg_arena *arena)
{
    const struct kg_report *before = baseline->report;
    const struct kg_checker *checker = kg_checker_named(report->checker);
    struct kg_changes changes = { .report = report };
    struct kg_findings fixed = { 0 };

    kg_change_drop(report);
    struct kg_matches matches = kg_match_findings(report, before, arena);
    mark_new(report, &matches);
    report->compared = true;
    if (before && !baseline->is_of_other_check && report->status <= KG_STATUS_FAILED) {
        bool is_share = is_trial && !kg_presence_has_files_of(&report->presence, &before->presence);
        fixed = list_fixed(report, &before->findings, &matches, is_share, arena);
        if (checker && checker->compare && !is_share)
            checker->compare(&changes, before, report);
        kg_change_add(&changes);
    }
    report->fixed_count = fixed.count;
    return fixed;
}

bool kg_compare(struct kg_report *report, const struct kg_baselines *baselines,
                struct kg_findings *fixed)
{
    bool has_baseline = false;

    for (size_t i = 0; i < kg_parts_count(report); i++) {
        struct kg_report *part = kg_parts_at(report, i);
        struct kg_arena arena = { 0 };
        struct kg_findings gone =
            compare_part(part, &baselines->of_parts[i], baselines->is_trial, &arena);
        for (size_t j = 0; fixed && j < gone.count; j++) {
            struct kg_finding copy = kg_finding_copy(&gone.items[j], &report->arena);
            kg_parts_lift(report, i, &copy, fixed, &report->arena);
        }
        has_baseline |= baselines->of_parts[i].report != NULL;
        kg_arena_free(&arena);
    }
    if (baselines->whole && !baselines->is_trial)
        kg_losses_note_parts(report, baselines->whole);
    kg_parts_gather(report);
    return has_baseline;
}
