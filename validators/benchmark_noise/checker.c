#include "validators/benchmark_noise/checker.h"

static bool recognises(const struct kg_tree *target, const struct kg_settings *settings)
{
    (void)target, (void)settings;
    return false;
}

static enum kg_result run(struct kg_check *check, struct kg_error *err)
{
    (void)check;
    return kg_error_set(err, "benchmark-noise is not built yet");
}

const struct kg_checker kg_noise_checker = {
    .name = "benchmark-noise",
    .summary = "Noise in benchmark result files.",
    .options = (const struct kg_option[]){ { 0 } },
    .rules = (const struct kg_rule[]){ { 0 } },
    .recognises = recognises,
    .run = run,
};
