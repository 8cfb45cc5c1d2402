#include "validators/report/options.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/engine/model/checker.h"

const char *kg_format_path(const struct kg_format_options *options, const char *path,
                           struct kg_arena *arena)
{
    if (!options->path_prefix)
        return path;
    /* A file target's findings bear its name; the dot tells it from a folder in its namesake. */
    if (strchr(path, '.') && strcmp(kg_path_name(options->path_prefix), path) == 0)
        path = ".";
    const char *joined = kg_path_normalise(arena, kg_path_join(arena, options->path_prefix, path));
    return kg_text_sanitise(arena, joined, strlen(joined));
}

const char *kg_format_finding_path(const struct kg_format_options *options,
                                   const struct kg_finding *finding, struct kg_arena *arena)
{
    return options->path_prefix && kg_checker_is_in_target(finding->rule)
               ? kg_format_path(options, finding->path, arena)
               : finding->path;
}
