#include "validators/hipblaslt_layout/checker.h"

static bool recognises(const struct kg_tree *target, const struct kg_settings *settings)
{
    (void)target, (void)settings;
    return false;
}

static enum kg_result run(struct kg_check *check, struct kg_error *err)
{
    (void)check;
    return kg_error_set(err, "hipblaslt-layout is not built yet");
}

const struct kg_checker kg_layout_checker = {
    .name = "hipblaslt-layout",
    .summary = "An installed hipBLASLt device-library tree.",
    .options = (const struct kg_option[]){ { 0 } },
    .rules = (const struct kg_rule[]){ { 0 } },
    .recognises = recognises,
    .run = run,
};
