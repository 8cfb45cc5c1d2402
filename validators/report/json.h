/* The JSON report, and reading it back. */
#ifndef KG_REPORT_JSON_H
#define KG_REPORT_JSON_H

#include "validators/report/options.h"

void kg_json_report_write(const struct kg_report *report, const struct kg_format_options *options,
                          struct kg_buffer *out);

/* New references: everything but `findings`, the options alone, and one finding. */
json_t *kg_json_report_head(const struct kg_report *report);
json_t *kg_json_report_options(const struct kg_report *report);
json_t *kg_json_report_finding(const struct kg_finding *finding, bool compared);

/* From a whole report, or a head alone. NULL if it is neither. The caller frees the report. */
struct kg_report *kg_json_report_read(const char *text, size_t length, struct kg_error *err);
void kg_json_report_read_options(struct kg_report *report, json_t *options);

/* Appends any value, compactly, and releases it. */
void kg_json_append(struct kg_buffer *out, json_t *value);

#endif
