/* The output formats: each is one function over a report. */
#ifndef KG_REPORT_FORMAT_H
#define KG_REPORT_FORMAT_H

#include "validators/base/buffer.h"
#include "validators/engine/compare/gate.h"

struct kg_format_options {
    const char *path_prefix; /* put before each path, to make it repository-relative; or NULL */
    const char *place;       /* what the command checked, under a name that lasts; or NULL */
    bool colour;
    enum kg_gate gate; /* the command's; a daemon's run carries its own verdict */
};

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

/* A finding's path with the prefix applied. For a file target the prefix may be the file's folder
 * or the file itself. */
const char *kg_format_path(const struct kg_format_options *options, const char *path,
                           struct kg_arena *arena);

#endif
