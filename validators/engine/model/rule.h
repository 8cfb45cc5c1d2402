#ifndef KG_ENGINE_MODEL_RULE_H
#define KG_ENGINE_MODEL_RULE_H

#include "validators/base/memory.h"

enum kg_severity { KG_OFF, KG_WARNING, KG_ERROR };

/* A table of rules ends with a NULL id. */
struct kg_rule {
    const char *id;
    /* It is an error if the fault stops a build, fails at load or launch, loses content, would
     * publish a secret or leaves something unchecked. What is only suspect is a warning. */
    enum kg_severity severity;
    const char *summary; /* one line */
    const char *remedy;
    bool extra;      /* it goes beyond upstream's script, so extra-checks governs it */
    bool hides_path; /* nothing else at or below the finding's path could be checked */
    bool in_bulk;    /* one cause gives hundreds of these, so reports for people show a few */
    bool is_routine; /* most changes add some, so a comparison gives its warnings one line */
    bool is_in_option_file; /* its path is the name of an option's file, and not in the target */
    bool unwaivable;
    /* Rules with a rank, from 1, are tried on a subject in that order until one fails. */
    int rank;
};

/* The rank of a rule that can fail at several points of such a series. */
enum { KG_ANY_RANK = -1 };

enum kg_input_rule { KG_INPUT_UNREADABLE, KG_INPUT_INVALID_YAML, KG_INPUT_INVALID_JSON };

/* Every checker has these. */
extern const struct kg_rule kg_input_rules[];

enum kg_change_rule {
    KG_CHANGE_LOST_ARCHITECTURE,
    KG_CHANGE_LOST_PROBLEM_TYPE,
    KG_CHANGE_LOST_BENCHMARK,
    KG_CHANGE_SLOWER
};

/* Only a comparison with a baseline reports these; see change.h. */
extern const struct kg_rule kg_change_rules[];

const char *kg_severity_name(enum kg_severity severity);
/* KG_OFF for anything but "warning" and "error". */
enum kg_severity kg_severity_named(const char *name);

#endif
