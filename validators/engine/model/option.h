/* The option row. A checker's option, a flag of either program and a query parameter are each one
 * of these, so that reading, validation and help are written once. */
#ifndef KG_ENGINE_MODEL_OPTION_H
#define KG_ENGINE_MODEL_OPTION_H

#include "validators/base/error.h"
#include "validators/input/tree.h"

/* A label is stored with every run, and shown in lists. */
enum { KG_MAX_LABEL_BYTES = 1024 };

enum kg_option_kind {
    KG_OPTION_TEXT,
    KG_OPTION_LABEL,
    KG_OPTION_PATH,    /* a file or folder beside the target; see kg_check_path */
    KG_OPTION_BOOLEAN, /* true or false, and true when it stands bare */
    KG_OPTION_SWITCH,  /* a flag that takes no value, and reads as true */
    KG_OPTION_CHOICE,
    KG_OPTION_INTEGER, /* from min to max; with both 0, an id */
    KG_OPTION_BYTES,   /* a size, with or without a unit */
    KG_OPTION_TIME,
};

/* A table of options ends with a NULL name. */
struct kg_option {
    const char *name;
    enum kg_option_kind kind;
    const char *help;
    const char *value_name;    /* for help: FILE, LIST; for a choice, the choices as "a|b|c" */
    const char *default_value; /* NULL for none */
    int64_t min, max;
    /* Returns the value's one spelling (lists sorted), or NULL and what was expected. Optional. */
    const char *(*normalise)(const char *value, struct kg_arena *arena, struct kg_error *err);
    bool required;

    /* These matter only on a command line. */
    char letter;
    const char *bare_value;  /* makes the value optional */
    const char *stands_for;  /* another option, as NAME or NAME=VALUE; or one of those below */
    const char *environment; /* a variable that gives the default */
    size_t field;            /* where kg_flags_fill puts the value */
    bool repeats;            /* that field is a struct kg_texts */

    /* These matter only for a checker's option. */
    const char *command_only; /* a value that the daemon refuses */
    bool narrows;             /* less is checked, so history keeps such runs apart */
    bool is_versioned; /* the file changes with the target, so each side of a diff has its own */
};

#define KG_STANDS_FOR_NOTHING ""
#define KG_STANDS_FOR_PATH "PATH"

/* An option as one run was given it. */
struct kg_setting {
    const char *name, *value;
    struct kg_tree place; /* for KG_OPTION_PATH: where the value leads */
    /* It comes from a variable or a label, so it is no mistake if no checker takes it. */
    bool implied;
};

struct kg_settings {
    struct kg_setting *items;
    size_t count, capacity;
};

/* The last setting of that name, or NULL. */
const struct kg_setting *kg_settings_find(const struct kg_settings *settings, const char *name);
const char *kg_settings_value(const struct kg_settings *settings, const char *name);
void kg_settings_add(struct kg_settings *settings, struct kg_arena *arena, const char *name,
                     const char *value);

/* The row of that name, or NULL. The table may be NULL. */
const struct kg_option *kg_option_find(const struct kg_option *table, const char *name);
/* The value that an option has when it is given without one; NULL if it needs one. */
const char *kg_option_bare_value(const struct kg_option *option);
/* Returns the normalised value, or NULL and a message that names the option. */
const char *kg_option_normalise(const struct kg_option *option, const char *value,
                                struct kg_arena *arena, struct kg_error *err);

#endif
