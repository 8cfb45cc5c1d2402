#include <string.h>

#include "tests/unit/support.h"
#include "validators/engine/compare/compare.h"
#include "validators/engine/compare/gate.h"
#include "validators/engine/run/check.h"

enum { BROKEN, ODD };

static const struct kg_rule rules[] = {
    [BROKEN] = { .id = "test.broken", .severity = KG_ERROR },
    [ODD] = { .id = "test.odd", .severity = KG_WARNING, .extra = true },
    { 0 },
};
static const struct kg_checker checker = { .name = "test", .rules = rules };

static struct kg_check check;
static struct kg_job job;
static struct kg_task task = { .checker = &checker };
static struct kg_masks masks;

static struct kg_report *begin(void)
{
    struct kg_report *report = kg_report_new("test", "secret-target");

    kg_check_begin(&check, &job, &task, &masks, report);
    return report;
}

static void find(int rule, const char *path, uint32_t line, const char *subject)
{
    struct kg_where where = { .path = path, .line = line, .subject = subject };
    kg_check_report(&check, &rules[rule], &where, "at %u", line);
}

START_TEST(a_fingerprint_is_of_rule_path_subject_and_occurrence)
{
    struct kg_report *report = begin();
    char second[KG_SHA256_HEX_SIZE];
    const char recipe[] = "kernelgate-1\0test.broken\0a\0s\0"
                          "2";

    find(BROKEN, "a", 70, "s");
    find(BROKEN, "a", 5, "s");
    kg_check_end(&check, NULL);
    kg_digest_sha256_hex(second, recipe, sizeof recipe - 1);
    ck_assert_uint_eq(report->findings.items[1].line, 70);
    ck_assert_str_eq(report->findings.items[1].fingerprint, second);
    ck_assert_str_ne(report->findings.items[0].fingerprint, second);
    kg_report_free(report);
}
END_TEST

START_TEST(truncation_keeps_errors_first_and_counts_exact)
{
    struct kg_report *report = begin();

    for (uint32_t line = 2 * KG_MAX_FINDINGS; line > 0; line--)
        find(ODD, "a", line, NULL);
    find(BROKEN, "z", 1, NULL);
    kg_check_end(&check, NULL);
    ck_assert(report->truncated && report->errors == 1);
    ck_assert_uint_eq(report->warnings, 2 * (size_t)KG_MAX_FINDINGS);
    ck_assert_uint_eq(report->findings.count, KG_MAX_FINDINGS);
    ck_assert_uint_eq(report->findings.items[KG_MAX_FINDINGS - 2].line, KG_MAX_FINDINGS - 1);
    ck_assert_str_eq(report->findings.items[KG_MAX_FINDINGS - 1].path, "z");
    kg_report_free(report);
}
END_TEST

static void compare(struct kg_report *report, const struct kg_report *baseline,
                    struct kg_findings *fixed)
{
    kg_compare(report,
               &(struct kg_baselines){ .of_parts = &(struct kg_baseline){ .report = baseline } },
               fixed);
}

START_TEST(errors_cut_off_by_truncation_fail_the_new_gate)
{
    struct kg_report *report = begin();

    find(BROKEN, "a", 1, NULL);
    kg_check_end(&check, NULL);
    compare(report, report, NULL);
    ck_assert(kg_gate_passes(report, KG_GATE_NEW) && !kg_gate_passes(report, KG_GATE_ERROR));
    report->errors++;
    ck_assert(!kg_gate_passes(report, KG_GATE_NEW));
    kg_report_free(report);
}
END_TEST

START_TEST(only_what_a_run_could_see_counts_as_fixed)
{
    struct kg_report *before = begin();
    struct kg_findings fixed = { 0 };

    find(BROKEN, "dark/a", 1, NULL);
    find(BROKEN, "darker", 1, NULL);
    find(ODD, "b", 1, NULL);
    kg_check_end(&check, NULL);

    KG_PUSH(test_arena, &task.settings,
            (struct kg_setting){ .name = "extra-checks", .value = "off" });
    struct kg_report *after = begin();
    kg_check_report_input(&check, KG_INPUT_UNREADABLE, "dark",
                          &(struct kg_error){ .message = "no" });
    kg_check_end(&check, NULL);
    after->coverage =
        kg_coverage_decode(kg_coverage_encode(&after->coverage, test_arena), test_arena);
    compare(after, before, &fixed);
    ck_assert_uint_eq(fixed.count, 1);
    ck_assert_str_eq(fixed.items[0].path, "darker");
    kg_report_free(before);
    kg_report_free(after);
}
END_TEST

static const char *hide_secret(void *context, const char *text, bool is_path,
                               struct kg_arena *arena)
{
    (void)context, (void)is_path, (void)arena;
    return strstr(text, "secret") ? "[redacted]" : text;
}

START_TEST(a_mask_reaches_every_text)
{
    struct kg_report *report = begin();

    kg_check_add_mask(&check, (struct kg_mask){ .apply = hide_secret });
    kg_check_report(&check, &kg_input_rules[KG_INPUT_UNREADABLE],
                    &(struct kg_where){ .path = "secret", .subject = "secret" }, "secret");
    kg_check_end(&check, NULL);
    const struct kg_finding *finding = report->findings.items;
    const char *texts[] = { report->target, finding->path, finding->subject, finding->message,
                            kg_coverage_encode(&report->coverage, test_arena) };
    for (size_t i = 0; i < KG_COUNT(texts); i++)
        ck_assert(strstr(texts[i], "[redacted]") && !strstr(texts[i], "secret"));
    kg_masks_release(&masks);
    kg_report_free(report);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_fingerprint_is_of_rule_path_subject_and_occurrence);
    tcase_add_test(tests, truncation_keeps_errors_first_and_counts_exact);
    tcase_add_test(tests, errors_cut_off_by_truncation_fail_the_new_gate);
    tcase_add_test(tests, only_what_a_run_could_see_counts_as_fixed);
    tcase_add_test(tests, a_mask_reaches_every_text);
}
