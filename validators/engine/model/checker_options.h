/* The options that a checker takes: its own, and those for severity, which every checker has. */
#ifndef KG_ENGINE_MODEL_CHECKER_OPTIONS_H
#define KG_ENGINE_MODEL_CHECKER_OPTIONS_H

#include "validators/engine/model/checker.h"

/* All of a checker's options, its own first, as one table in the arena. */
const struct kg_option *kg_checker_options(const struct kg_checker *checker,
                                           struct kg_arena *arena);
/* With a NULL checker, the first option of that name in any checker. */
const struct kg_option *kg_checker_option(const struct kg_checker *checker, const char *name);
/* Refuses unknown names and bad values. With a NULL checker, any checker's options will do. */
enum kg_result kg_checker_validate(const struct kg_checker *checker,
                                   const struct kg_settings *settings, bool from_command,
                                   struct kg_error *err);

#endif
