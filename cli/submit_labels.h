/* What a run is filed under: from the flags, else from the CI and the checkout. */
#ifndef KG_CLI_SUBMIT_LABELS_H
#define KG_CLI_SUBMIT_LABELS_H

#include "cli/arguments.h"
#include "validators/engine/compare/gate.h"

extern const struct kg_option kg_labels_flags[];

/* Adds the labels that are known, and the gate, as query parameters. */
enum kg_result kg_labels_add(const struct kg_arguments *arguments, enum kg_gate gate,
                             struct kg_arena *arena, struct kg_settings *query,
                             struct kg_error *err);

/* Names what is checked alike for `check` and `submit`, in every checkout and every version of a
 * package: --suite, else PATH in the checkout without its version numbers; then any --target. */
const char *kg_labels_place(const struct kg_arguments *arguments, struct kg_arena *arena);

#endif
