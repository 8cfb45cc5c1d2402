/* The output formats: each is one function over a report. */
#ifndef KG_REPORT_FORMAT_H
#define KG_REPORT_FORMAT_H

#include "validators/report/options.h"

struct kg_format {
    const char *name, *media_type, *extension;
    void (*write)(const struct kg_report *report, const struct kg_format_options *options,
                  struct kg_buffer *out);
    const char *purpose;
};

/* The names in kg_formats, as the choices of an option. */
#define KG_FORMAT_NAMES "text|json|sarif|junit|codequality|github|markdown|html"

/* Ends with a NULL name. */
extern const struct kg_format kg_formats[];

/* NULL and a message that lists the formats. */
const struct kg_format *kg_format_find(const char *name, struct kg_error *err);

#endif
