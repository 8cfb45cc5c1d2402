/* How `check` and `submit` hand over a report: its format, where it goes, and the exit status. */
#ifndef KG_CLI_OUTPUT_H
#define KG_CLI_OUTPUT_H

#include "cli/arguments.h"
#include "cli/terminal.h"
#include "validators/engine/compare/gate.h"
#include "validators/report/format.h"

extern const struct kg_option kg_output_flags[];

struct kg_copy {
    const struct kg_format *format;
    const char *file;
};

struct kg_output {
    const struct kg_format *format;
    struct kg_format_options options;
    const char *file; /* NULL for standard output */
    KG_VECTOR(struct kg_copy) copies;
    bool quiet;
};

/* Prints the usage, the flags, the formats, and the options of the checker or of all. */
enum kg_exit kg_output_help(const char *usage, const struct kg_option *const *tables,
                            const char *checker);

/* Also fails for a mistake in the arguments. *output is usable either way. */
enum kg_result kg_output_from(const struct kg_arguments *arguments, struct kg_output *output,
                              struct kg_arena *arena, struct kg_error *err);

/* Writes the report and gives the exit status. */
enum kg_exit kg_output_deliver(const struct kg_output *output, const struct kg_report *report);

#endif
