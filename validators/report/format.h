/* The output formats: each is one function over a report. */
#ifndef KG_REPORT_FORMAT_H
#define KG_REPORT_FORMAT_H

#include "validators/base/buffer.h"
#include "validators/engine/report.h"

struct kg_format_options {
    const char *path_prefix; /* put before each path, to make it repository-relative; or NULL */
    bool colour;
};

struct kg_format {
    const char *name, *media_type, *extension;
    void (*write)(const struct kg_report *report, const struct kg_format_options *options,
                  struct kg_buffer *out);
};

/* Ends with a NULL name. */
extern const struct kg_format kg_formats[];

/* NULL and a message that lists the formats. */
const struct kg_format *kg_format_find(const char *name, struct kg_error *err);

/* A finding's path with the prefix applied. */
const char *kg_format_path(const struct kg_format_options *options, const char *path,
                           struct kg_arena *arena);

#endif
