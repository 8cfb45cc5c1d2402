/* Workflow commands that GitHub Actions turns into annotations. */
#ifndef KG_REPORT_GITHUB_H
#define KG_REPORT_GITHUB_H

#include "validators/report/format.h"

void kg_github_report_write(const struct kg_report *report, const struct kg_format_options *options,
                            struct kg_buffer *out);

#endif
