/* The options that every output format takes. */
#ifndef KG_REPORT_OPTIONS_H
#define KG_REPORT_OPTIONS_H

#include "validators/base/buffer.h"
#include "validators/engine/compare/gate.h"

struct kg_format_options {
    const char *path_prefix; /* put before each path, to make it repository-relative; or NULL */
    const char *place;       /* what the command checked, under a name that lasts; or NULL */
    bool colour;
    bool checker_named; /* the text then ends as upstream's script does */
    enum kg_gate gate;  /* the command's; a daemon's run carries its own verdict */
};

/* A finding's path with the prefix applied. For a file target the prefix may be the file's folder
 * or the file itself. */
const char *kg_format_path(const struct kg_format_options *options, const char *path,
                           struct kg_arena *arena);
const char *kg_format_finding_path(const struct kg_format_options *options,
                                   const struct kg_finding *finding, struct kg_arena *arena);

#endif
