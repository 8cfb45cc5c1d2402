/* The report for a terminal or a build log. */
#ifndef KG_REPORT_TEXT_H
#define KG_REPORT_TEXT_H

#include "validators/report/options.h"

void kg_text_report_write(const struct kg_report *report, const struct kg_format_options *options,
                          struct kg_buffer *out);

/* Appends text for a build log, where GitHub and Azure runners obey a line that starts with "::"
 * or holds "##[" or "##vso[". The first character of each is spelt out. */
void kg_text_report_defuse(struct kg_buffer *out, const char *text);

#endif
