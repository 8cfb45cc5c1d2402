/* A summary for a pull request or a job's page. */
#ifndef KG_REPORT_MARKDOWN_H
#define KG_REPORT_MARKDOWN_H

#include "validators/report/format.h"

void kg_markdown_report_write(const struct kg_report *report,
                              const struct kg_format_options *options, struct kg_buffer *out);

#endif
