/* JUnit XML, for Jenkins and GitLab. */
#ifndef KG_REPORT_JUNIT_H
#define KG_REPORT_JUNIT_H

#include "validators/report/format.h"

void kg_junit_report_write(const struct kg_report *report, const struct kg_format_options *options,
                           struct kg_buffer *out);

#endif
