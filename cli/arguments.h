/* A subcommand's command line: its own flags, and for those that check, CHECKER, the paths, the
 * checkers' options and the flags of the scripts that kernelgate replaces. */
#ifndef KG_CLI_ARGUMENTS_H
#define KG_CLI_ARGUMENTS_H

#include "validators/engine/model/checker.h"

struct kg_arguments {
    const char *checker;
    struct kg_texts paths;
    struct kg_settings flags;
    /* The checkers' options, with their defaults from the environment. Those that name files
     * have their place set. */
    struct kg_settings options;
    const char *mistake; /* the first, or NULL */
};

/* argv[0] is the subcommand. `tables` holds its own flags, and ends with NULL. */
struct kg_arguments kg_arguments_parse(int argc, char **argv, const struct kg_option *const *tables,
                                       struct kg_arena *arena);
/* For a subcommand with no checker and no paths: only `flags` and `mistake` are set. */
struct kg_arguments kg_arguments_parse_flags(int argc, char **argv,
                                             const struct kg_option *const *tables,
                                             struct kg_arena *arena);
/* A flag's value, or NULL. */
const char *kg_arguments_flag(const struct kg_arguments *arguments, const char *name);

/* Appends help for the flags. */
void kg_arguments_describe_flags(const struct kg_option *const *tables, struct kg_buffer *out);
/* Appends help for the options of the named checker, or of them all. */
void kg_arguments_describe_options(const char *checker, struct kg_buffer *out);

#endif
