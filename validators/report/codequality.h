/* GitLab's Code Quality report. */
#ifndef KG_REPORT_CODEQUALITY_H
#define KG_REPORT_CODEQUALITY_H

#include "validators/report/format.h"

void kg_codequality_report_write(const struct kg_report *report,
                                 const struct kg_format_options *options, struct kg_buffer *out);

#endif
