/* A checker's options. Each has one name, as a flag and as a query parameter. */
#ifndef KG_ENGINE_OPTION_H
#define KG_ENGINE_OPTION_H

#include "validators/base/error.h"
#include "validators/input/tree.h"

enum kg_option_kind {
    KG_OPTION_TEXT,
    KG_OPTION_BOOLEAN,
    KG_OPTION_CHOICE,
    KG_OPTION_PATH, /* a file or folder beside the target; read it through kg_check_path */
};

struct kg_option {
    const char *name;
    enum kg_option_kind kind;
    const char *value_name;    /* for help: FILE, LIST; for a choice, the choices as "a|b|c" */
    const char *default_value; /* normalised; NULL for none */
    const char *help;
    /* Returns the value's one spelling (lists sorted), or NULL and what was expected. Optional. */
    const char *(*normalise)(const char *value, struct kg_arena *arena, struct kg_error *err);
    const char *environment;  /* a variable that gives the command its default */
    const char *command_only; /* a value that the daemon refuses */
    bool narrows;             /* less is checked, so history keeps such runs apart */
};

/* The row of each checker that has rules marked `extra`. */
#define KG_OPTION_EXTRA_CHECKS                                                                     \
    {                                                                                              \
        .name = "extra-checks", .kind = KG_OPTION_CHOICE, .value_name = "warn|error|off",          \
        .default_value = "warn", .help = "Severity of the rules that go beyond upstream's script." \
    }

/* An option as one run was given it. */
struct kg_setting {
    const char *name, *value;
    struct kg_tree place; /* for KG_OPTION_PATH: where the value leads */
};

struct kg_settings {
    struct kg_setting *items;
    size_t count, capacity;
};

/* The last setting of that name, or NULL. */
const struct kg_setting *kg_settings_find(const struct kg_settings *settings, const char *name);

/* Returns the normalised value, or NULL and a message that names the option. */
const char *kg_option_normalise(const struct kg_option *option, const char *value,
                                struct kg_arena *arena, struct kg_error *err);

#endif
