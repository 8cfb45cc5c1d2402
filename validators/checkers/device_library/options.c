#include "validators/checkers/device_library/options.h"

#include <stdlib.h>
#include <string.h>

#include "validators/checkers/device_library/arch.h"

const char *kg_library_normalise_archs(const char *value, struct kg_arena *arena,
                                       struct kg_error *err)
{
    struct kg_texts archs = kg_text_split(arena, value, ",;");
    bool valid = archs.count > 0;

    for (size_t i = 0; i < archs.count; i++) {
        /* A build's GPU_TARGETS may carry features, as in gfx90a:xnack+. */
        archs.items[i] = kg_arena_strndup(arena, archs.items[i], strcspn(archs.items[i], ":"));
        valid = valid && kg_arch_is_name(archs.items[i]);
    }
    if (!valid) {
        kg_error_set(err, "expected architectures such as gfx90a,gfx942");
        return NULL;
    }
    kg_text_sort_unique(&archs);
    return kg_text_join(arena, &archs, ",");
}

const char *kg_library_normalise_bytes(const char *value, struct kg_arena *arena,
                                       struct kg_error *err)
{
    (void)arena;
    value += strspn(value, "0");
    if (*value && !value[strspn(value, "0123456789")])
        return value;
    kg_error_set(err, "expected a number of bytes, 1 or more");
    return NULL;
}

struct kg_texts kg_library_expected_archs(struct kg_check *check, size_t option)
{
    const char *list = kg_check_option(check, option);
    return kg_text_split(check->arena, list ? list : "", ",");
}

uint64_t kg_library_max_decoded(const struct kg_check *check, size_t option)
{
    return strtoull(kg_check_option(check, option), NULL, 10);
}
