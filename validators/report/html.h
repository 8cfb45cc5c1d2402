/* The report as one self-contained page, and the parts of it that the dashboard shows too. */
#ifndef KG_REPORT_HTML_H
#define KG_REPORT_HTML_H

#include "validators/engine/model/timing.h"
#include "validators/report/changes.h"
#include "validators/report/html_text.h"
#include "validators/report/options.h"

void kg_html_report_write(const struct kg_report *report, const struct kg_format_options *options,
                          struct kg_buffer *out);

/* A page takes no more rows past this size, which leaves room to end it within 500 kB. */
enum { KG_HTML_FULL_BYTES = 250000 };

struct kg_html {
    struct kg_buffer *out;
    struct kg_arena *arena;
    const struct kg_report *report;
    const struct kg_format_options *options;
    struct kg_change_tables tables; /* only a file has any */

    /* The rest is the dashboard's; a file leaves it zero. */
    bool fixed;          /* the findings are those that the run no longer has */
    bool unfolds_waived; /* some of their waivers have ended */
    const void *context;
    const char *rules_page; /* it has an anchor for each rule */
    /* Where all of a group's findings are listed. */
    const char *(*group_link)(const struct kg_html *html, const struct kg_group *group);
    /* Writes what can be done about a finding. */
    void (*write_action)(const struct kg_html *html, const struct kg_finding *finding);
};

/* The verdict as the page's heading, the counts, and the run's labels. */
void kg_html_verdict(const struct kg_html *html);

/* A card for each part of a whole. */
void kg_html_parts(const struct kg_html *html);

/* The figures of the checker's summary, and its table if it has one. */
void kg_html_summary(const struct kg_html *html);
void kg_html_summary_table(const struct kg_html *html);

/* "What to do" about a rule. It links to the rule on `rules_page`, unless that is NULL. */
void kg_html_remedy(struct kg_buffer *out, const struct kg_rule *rule, const char *rules_page);

/* Every group with its first few findings. */
void kg_html_digest(const struct kg_html *html, const struct kg_groups *groups);
/* At most `limit` findings, after the first `skipped`. Returns how many there was room for. */
size_t kg_html_listing(const struct kg_html *html, const struct kg_groups *groups, size_t skipped,
                       size_t limit);

/* html_contents.c: what the target holds, such as the types that each GPU is served. */
void kg_html_contents(const struct kg_html *html);

/* html_changes.c: the change tables, with every row. */
void kg_html_changes(const struct kg_html *html);

/* html_timing.c: A comparison in time, for the HTML report and the dashboard. */

/* The heading, the sentences and the digest's table; nothing if the report has no timing. */
void kg_html_timing(const struct kg_html *html);

/* These are its pieces. On the dashboard, a name links to the base branch's series. */
void kg_html_timing_sentences(const struct kg_html *html);
void kg_html_timing_table(const struct kg_html *html, const struct kg_timed_series *series,
                          size_t count);

#endif
