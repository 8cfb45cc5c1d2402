/* A comparison in time, for the HTML report and the dashboard. */
#ifndef KG_REPORT_HTML_TIMING_H
#define KG_REPORT_HTML_TIMING_H

#include "validators/engine/model/timing.h"
#include "validators/report/html.h"

/* The heading, the sentences and the digest's table; nothing if the report has no timing. */
void kg_html_timing(const struct kg_html *html);

/* These are its pieces. On the dashboard, a name links to the base branch's series. */
void kg_html_timing_sentences(const struct kg_html *html);
void kg_html_timing_table(const struct kg_html *html, const struct kg_timed_series *series,
                          size_t count);

#endif
