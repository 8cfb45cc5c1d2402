#ifndef KG_ENGINE_RULE_H
#define KG_ENGINE_RULE_H

#include "validators/base/memory.h"

enum kg_severity { KG_OFF, KG_WARNING, KG_ERROR };

struct kg_rule {
    const char *id;
    enum kg_severity severity; /* with default options */
    const char *summary;       /* one line */
    const char *remedy;
    bool extra;      /* beyond the reference: the extra-checks option sets its severity */
    bool hides_path; /* nothing else at or below the finding's path could be checked */
    bool in_bulk;    /* one cause gives hundreds of these, so reports for people show a few */
    bool unwaivable;
};

enum kg_input_rule { KG_INPUT_UNREADABLE, KG_INPUT_INVALID_YAML, KG_INPUT_INVALID_JSON };

/* Shared by all checkers. Like each checker's own table, it ends with a NULL id. */
extern const struct kg_rule kg_input_rules[];

const char *kg_severity_name(enum kg_severity severity);
/* KG_OFF for anything but "warning" and "error". */
enum kg_severity kg_severity_named(const char *name);

#endif
