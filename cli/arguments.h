/* The command line of `check` and `submit`: CHECKER, paths, the subcommand's flags, the
 * checker's options, and the flags of the scripts that kernelgate replaces. */
#ifndef KG_CLI_ARGUMENTS_H
#define KG_CLI_ARGUMENTS_H

#include "validators/engine/checker.h"

/* A flag of the subcommand itself. A list ends with a NULL name. */
struct kg_flag {
    const char *name;
    char letter;            /* or 0 */
    const char *value_name; /* NULL when it takes no value */
    const char *help;
};

struct kg_arguments {
    const char *checker;
    struct kg_texts paths;
    struct kg_settings flags;   /* a flag with no value reads "true" */
    struct kg_settings options; /* the checker's; those that name files have their place set */
    /* The first mistake, or NULL. Reading goes on, so that it is told in the format asked for. */
    const char *mistake;
};

/* argv[0] is the subcommand. `tables` ends with NULL. */
struct kg_arguments kg_arguments_parse(int argc, char **argv, const struct kg_flag *const *tables,
                                       struct kg_arena *arena);
/* For a subcommand with no checker and no paths: only `flags` and `mistake` are set. */
struct kg_arguments kg_arguments_parse_flags(int argc, char **argv,
                                             const struct kg_flag *const *tables,
                                             struct kg_arena *arena);
/* A flag's value, or NULL. */
const char *kg_arguments_flag(const struct kg_arguments *arguments, const char *name);
/* The options, with this checker's defaults from the environment. */
struct kg_settings kg_arguments_options(const struct kg_arguments *arguments,
                                        const struct kg_checker *checker, struct kg_arena *arena);

/* Appends help for the flags. */
void kg_arguments_describe_flags(const struct kg_flag *const *tables, struct kg_buffer *out);
/* Appends help for the options of the named checker, or of them all. */
void kg_arguments_describe_options(const char *checker, struct kg_buffer *out);

#endif
