#include "validators/report/private.h"

#include <string.h>

#include "validators/report/groups.h"
#include "validators/report/markup.h"
#include "validators/report/outcome.h"

/* GitLab ignores a file of 30 MB. */
enum { MAX_CASE_BYTES = 28 * 1000 * 1000 };

struct suite {
    const struct kg_report *report;
    const struct kg_format_options *options;
    struct kg_arena arena;
    struct kg_buffer cases;
    struct kg_map occurrences;
    size_t tests, failures, errors, skipped;
};

/* GitLab drops a case whose name is repeated, so repeats get a number. It also compares branches by
 * name, so a name holds no line number. */
static const char *name_of(struct suite *suite, const struct kg_finding *finding, const char *path)
{
    struct kg_arena *arena = &suite->arena;
    const char *name =
        *finding->subject ? kg_arena_printf(arena, "%s: %s", path, finding->subject) : path;

    for (;;) {
        const char *key =
            kg_text_printable(arena, kg_arena_printf(arena, "%s %s", finding->rule, name));
        void **slot = kg_map_slot(&suite->occurrences, arena, key, strlen(key));
        size_t *seen = *slot = *slot ? *slot : kg_arena_alloc(arena, 1, sizeof *seen);
        if (++*seen == 1)
            return name;
        name = kg_arena_printf(arena, "%s (%zu)", name, *seen);
    }
}

static void open_case(struct suite *suite, const char *class_name, const char *name)
{
    suite->tests++;
    kg_markup(&suite->cases, "<testcase classname=\"%s\" name=\"%s\" time=\"0\">", class_name,
              name);
}

static void describe(struct suite *suite, const struct kg_finding *finding, const char *path,
                     const struct kg_rule *rule)
{
    kg_markup(&suite->cases, "%s", path);
    if (finding->line)
        kg_markup(&suite->cases, ":%u", finding->line);
    kg_markup(&suite->cases, ": %s", finding->message);
    if (suite->report->compared && !finding->waived)
        kg_markup(&suite->cases, "\nThis %s is %s.", kg_severity_name(finding->severity),
                  finding->is_new ? "new" : "known");
    if (rule)
        kg_markup(&suite->cases, "\nRemedy: %s", rule->remedy);
}

static void write_finding(struct suite *suite, const struct kg_finding *finding,
                          const struct kg_rule *rule)
{
    const char *path = kg_format_finding_path(suite->options, finding, &suite->arena);
    const char *element = "system-out";

    open_case(suite, finding->rule, name_of(suite, finding, path));
    if (finding->waived) {
        element = "skipped";
        suite->skipped++;
        kg_markup(&suite->cases, "<skipped message=\"waived\">");
    } else if (finding->severity == KG_ERROR) {
        element = "failure";
        suite->failures++;
        kg_markup(&suite->cases, "<failure type=\"error\" message=\"%s\">", finding->message);
    } else {
        kg_markup(&suite->cases, "<system-out>");
    }
    describe(suite, finding, path, rule);
    kg_markup(&suite->cases, "</%s></testcase>\n", element);
}

/* For what no finding says: a clean run (Jenkins refuses a report with no case), a failure to
 * check, and findings that were left out. */
static void write_whole_run(struct suite *suite)
{
    const struct kg_report *report = suite->report;
    const char *text = kg_outcome_line(report, suite->options, &suite->arena);
    size_t unlisted = kg_outcome_unlisted(report, suite->tests - suite->skipped);
    size_t unwaived_errors = report->errors;

    if (suite->tests && !unlisted && !kg_outcome_failure(report))
        return;
    for (size_t i = 0; i < report->findings.count; i++)
        unwaived_errors -=
            report->findings.items[i].waived && report->findings.items[i].severity == KG_ERROR;
    if (unlisted)
        text =
            kg_arena_printf(&suite->arena, "%zu more findings are not listed. %s", unlisted, text);
    open_case(suite, "kernelgate.run", kg_outcome_identity(report, suite->options, &suite->arena));
    if (kg_outcome_failure(report)) {
        suite->errors++;
        kg_markup(&suite->cases, "<error message=\"%s\">%s</error>", kg_outcome_failure(report),
                  text);
    } else if (suite->failures < unwaived_errors) {
        suite->failures++;
        kg_markup(&suite->cases, "<failure type=\"error\" message=\"%s\">%s</failure>", text, text);
    } else {
        kg_markup(&suite->cases, "<system-out>%s</system-out>", text);
    }
    kg_markup(&suite->cases, "</testcase>\n");
}

void kg_junit_report_write(const struct kg_report *report, const struct kg_format_options *options,
                           struct kg_buffer *out)
{
    struct suite suite = { .report = report, .options = options };
    struct kg_groups groups = kg_groups_of(&report->findings, &suite.arena);

    for (size_t i = 0; i < groups.count; i++) {
        const struct kg_group *group = &groups.items[i];
        for (size_t j = 0; j < group->count && suite.cases.length < MAX_CASE_BYTES; j++)
            write_finding(&suite, group->findings[j], group->rule);
    }
    write_whole_run(&suite);
    kg_markup(out,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
              "<testsuites tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"0\">\n",
              suite.tests, suite.failures, suite.errors);
    kg_markup(out,
              "<testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
              "skipped=\"%zu\" time=\"0\">\n",
              report->checker, suite.tests, suite.failures, suite.errors, suite.skipped);
    kg_buffer_append(out, suite.cases.data, suite.cases.length);
    kg_markup(out, "</testsuite>\n</testsuites>\n");
    kg_buffer_free(&suite.cases);
    kg_arena_free(&suite.arena);
}
