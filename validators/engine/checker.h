/* The checker table. Help, the rule list, the API description and the rule pages derive from it. */
#ifndef KG_ENGINE_CHECKER_H
#define KG_ENGINE_CHECKER_H

#include "validators/base/text.h"
#include "validators/engine/option.h"
#include "validators/engine/rule.h"

struct kg_check;
struct kg_report;

/* The target may be a file. The settings are not validated yet. */
typedef bool kg_recognise_fn(const struct kg_tree *target, const struct kg_settings *settings);

struct kg_checker {
    const char *name;
    const char *summary;             /* one line */
    const struct kg_option *options; /* ends with a NULL name */
    const struct kg_rule *rules;     /* ends with a NULL id */

    /* Whether `auto` should pick this checker for the target. */
    kg_recognise_fn *recognises;
    /* Optional, and stricter: the target lies as a package installs it, so is nothing else. */
    kg_recognise_fn *is_installed;
    /* Reports findings and fills check->summary. A failure is status `error`. */
    enum kg_result (*run)(struct kg_check *check, struct kg_error *err);
    /* Appends the lines that end the text report, as upstream's script prints them. It may use
     * only the report, which can come from the database. Not called for status `error`. */
    void (*closing_lines)(const struct kg_report *report, struct kg_buffer *out);
    /* Optional. Adds what the check reads outside the target, other than files that options name,
     * so that `kernelgate submit` can send it along. */
    void (*companions)(const struct kg_tree *target, struct kg_arena *arena,
                       struct kg_texts *paths_in_boundary);

    /* The command takes none or several targets. `run` is called for each, with one summary. */
    bool several_targets;
    /* It masks secrets, so the target and options must not be stored before it has run. */
    bool masks;
};

/* In the order that `auto` tries them; ends with NULL. */
extern const struct kg_checker *const kg_checkers[];

/* *checker is NULL for "auto". */
enum kg_result kg_checker_find(const char *name, const struct kg_checker **checker,
                               struct kg_error *err);
/* NULL for an unknown name, "auto" included. */
const struct kg_checker *kg_checker_named(const char *name);
/* Whether the checker of this name masks, or for "auto" might. */
bool kg_checker_may_mask(const char *name);
/* With a NULL checker, the first option of that name in any checker. */
const struct kg_option *kg_checker_option(const struct kg_checker *checker, const char *name);
/* The rule of any checker, or NULL. */
const struct kg_rule *kg_checker_rule(const char *id);

/* Refuses unknown names and bad values. With a NULL checker, any checker's options will do. */
enum kg_result kg_checker_validate(const struct kg_checker *checker,
                                   const struct kg_settings *settings, bool from_command,
                                   struct kg_error *err);

#endif
