/* A finding in the JSON report. A report has thousands, and going through jansson's values took a
 * fifth of the time of `submit`, so findings are written as text and read from our own nodes. */
#ifndef KG_REPORT_JSON_FINDING_H
#define KG_REPORT_JSON_FINDING_H

#include "validators/engine/model/report.h"
#include "validators/formats/node.h"

/* Its texts must be UTF-8, as those of every published finding are. */
void kg_json_finding_write(const struct kg_finding *finding, bool compared, struct kg_buffer *out);

/* Appends it to the report, whose parts must have been read. */
enum kg_result kg_json_finding_read(const struct kg_node *node, struct kg_report *report,
                                    struct kg_error *err);

#endif
