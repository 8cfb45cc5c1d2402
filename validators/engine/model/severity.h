/* What severity each rule has in one run. A rule's own gives way to extra-checks, that to the
 * checker's other options, and those to rule-severity. */
#ifndef KG_ENGINE_MODEL_SEVERITY_H
#define KG_ENGINE_MODEL_SEVERITY_H

#include "validators/engine/model/checker.h"

/* extra-checks and rule-severity, which every checker has. */
extern const struct kg_option kg_severity_options[];

/* Refuses a rule-severity that lowers a rule which cannot be waived either. */
enum kg_result kg_severity_validate_request(const struct kg_settings *settings,
                                            struct kg_error *err);

/* It lives in the arena. The settings must be valid. */
struct kg_severities *kg_severities_new(const struct kg_settings *settings, bool from_command,
                                        struct kg_arena *arena);

/* `extra` and `grave` mark one finding, as in struct kg_where. */
enum kg_severity kg_severities_get(const struct kg_severities *severities,
                                   const struct kg_rule *rule, bool extra, bool grave);
/* This has no effect on a rule that rule-severity names, or that was set before. */
void kg_severities_set(struct kg_severities *severities, const struct kg_rule *rule,
                       enum kg_severity severity);

#endif
