/* SARIF 2.1.0, as GitHub code scanning accepts it. */
#ifndef KG_REPORT_SARIF_H
#define KG_REPORT_SARIF_H

#include "validators/report/format.h"

void kg_sarif_report_write(const struct kg_report *report, const struct kg_format_options *options,
                           struct kg_buffer *out);

#endif
