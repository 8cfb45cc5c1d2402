#include "validators/tensile_logic/checker.h"

static bool recognises(const struct kg_tree *target, const struct kg_settings *settings)
{
    (void)target, (void)settings;
    return false;
}

static enum kg_result run(struct kg_check *check, struct kg_error *err)
{
    (void)check;
    return kg_error_set(err, "tensile-logic is not built yet");
}

const struct kg_checker kg_logic_checker = {
    .name = "tensile-logic",
    .summary = "hipBLASLt and hipSPARSELt library-logic YAML files.",
    .options = (const struct kg_option[]){ { 0 } },
    .rules = (const struct kg_rule[]){ { 0 } },
    .recognises = recognises,
    .run = run,
};
