/* What only the files of this folder use. */
#ifndef KG_REPORT_PRIVATE_H
#define KG_REPORT_PRIVATE_H

#include "validators/engine/model/report.h"
#include "validators/engine/model/summary.h"
#include "validators/engine/model/timing.h"
#include "validators/formats/node.h"
#include "validators/report/options.h"

/* codequality.c: GitLab's Code Quality report. */
void kg_codequality_report_write(const struct kg_report *report,
                                 const struct kg_format_options *options, struct kg_buffer *out);

/* contents.c: what the checkers say that the report's parts hold. In a whole, each says its part.
 */
struct kg_contents kg_contents_of(const struct kg_report *report, struct kg_arena *arena);
void kg_contents_write_text(const struct kg_report *report, struct kg_buffer *out,
                            struct kg_arena *arena);

/* github.c: workflow commands that GitHub Actions turns into annotations. */
void kg_github_report_write(const struct kg_report *report, const struct kg_format_options *options,
                            struct kg_buffer *out);

/* junit.c: JUnit XML, for Jenkins and GitLab. */
void kg_junit_report_write(const struct kg_report *report, const struct kg_format_options *options,
                           struct kg_buffer *out);

/* markdown.c: a summary for a pull request or a job's page. */
void kg_markdown_report_write(const struct kg_report *report,
                              const struct kg_format_options *options, struct kg_buffer *out);

/* sarif.c: SARIF 2.1.0, as GitHub code scanning accepts it. */
void kg_sarif_report_write(const struct kg_report *report, const struct kg_format_options *options,
                           struct kg_buffer *out);

/* timing_text.c: what every format says about a comparison in time, worded once. */

/* What limits the comparison, such as little history; or NULL. */
const char *kg_timing_note(const struct kg_timing *timing, struct kg_arena *arena);

/* The sentences above the table: the counts, the note, and each testbed's machine factor. */
struct kg_texts kg_timing_sentences(const struct kg_timing *timing, struct kg_arena *arena);

/* The figures of a table's row. Each is a dash where there is none. */
struct kg_timing_cells {
    const char *before, *after, *ratio, *limit;
};

struct kg_timing_cells kg_timing_cells(const struct kg_timed_series *series,
                                       struct kg_arena *arena);
/* Gives its subject, and says so if its kernel has changed. */
const char *kg_timing_label(const struct kg_timed_series *series, struct kg_arena *arena);

/* How many series a table of that many rows leaves out. */
int64_t kg_timing_left_out(const struct kg_timing *timing, size_t rows);

/* json_finding.c: a finding in the JSON report. A report has thousands, and going through jansson's
 * values took a fifth of the time of `submit`, so findings are written as text and read from our
 * own nodes. */

/* Its texts must be UTF-8, as those of every published finding are. */
/* Writes `start` as it is, and then the text as a JSON string. */
void kg_json_text_write(const char *start, const char *text, struct kg_buffer *out);
void kg_json_finding_write(const struct kg_finding *finding, bool compared, struct kg_buffer *out);

/* Appends it to the report, whose parts must have been read. */
enum kg_result kg_json_finding_read(const struct kg_node *node, struct kg_report *report,
                                    struct kg_error *err);

/* json_run.c: the members that a daemon adds to a JSON report. */

/* A new object. */
json_t *kg_json_run_members(const struct kg_run *run);
/* Sets report->run, if the JSON is a daemon's. The rest of the report must have been read. */
void kg_json_run_read(const json_t *json, struct kg_report *report);

#endif
