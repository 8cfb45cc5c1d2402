#include "validators/checkers/device_library/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "validators/checkers/device_library/arch.h"

/* Gives the length of the first item. Brackets hold features, as in gfx950[cu=64,id=75a0]. */
static size_t item_length(const char *text)
{
    size_t length = 0;

    for (bool in_brackets = false; text[length]; length++) {
        in_brackets = text[length] == '[' || (in_brackets && text[length] != ']');
        if (!in_brackets &&
            (strchr(",;", text[length]) || kg_text_starts_with(text + length, " gfx")))
            break;
    }
    return length;
}

/* A build's GPU_TARGETS will do. Of their features, only the xnack mode and the CU count matter. */
static bool read_gpu(const char *item, struct kg_arena *arena, struct kg_gpu *gpu)
{
    size_t length = kg_arch_name_length(item);
    const char *rest = item + length, *count = strstr(rest, "cu=");
    char *end;

    *gpu = (struct kg_gpu){ kg_arena_strndup(arena, item, length), kg_arch_modes_in(rest),
                            .text = NULL };
    /* In a query, a + that was not escaped arrives as a space. */
    if (gpu->xnack == KG_XNACK_ANY && strstr(rest, "xnack"))
        gpu->xnack = KG_XNACK_ON;
    if (*rest == '_' || count) {
        unsigned long cus = strtoul(count ? count + strlen("cu=") : rest + 1, &end, 10);
        if (cus == 0 || cus > UINT16_MAX || (!count && !kg_text_starts_with(end, "cu")))
            return false;
        gpu->cu_count = (uint32_t)cus;
        rest = count ? rest : end + strlen("cu");
    }
    gpu->text =
        gpu->cu_count ? kg_arena_printf(arena, "%s_%ucu", gpu->arch, gpu->cu_count) : gpu->arch;
    if (gpu->xnack != KG_XNACK_ANY)
        gpu->text = kg_arena_printf(arena, "%s:%s", gpu->text, kg_arch_mode_name(gpu->xnack));
    return length > 0 && (!*rest || strchr(":[", *rest) || kg_text_starts_with(rest, "-xnack"));
}

/* It is empty if an item is no GPU. */
static struct kg_gpus read_gpus(const char *list, struct kg_arena *arena)
{
    struct kg_gpus gpus = { 0 };
    struct kg_gpu gpu;

    for (; *(list += strspn(list, ",; \t")); list += item_length(list)) {
        const char *item = kg_text_trim(arena, kg_arena_strndup(arena, list, item_length(list)));
        if (!read_gpu(item, arena, &gpu))
            return (struct kg_gpus){ 0 };
        gpu.given = kg_text_sanitise(arena, item, strlen(item));
        KG_PUSH(arena, &gpus, gpu);
    }
    return gpus;
}

const char *kg_library_normalise_archs(const char *value, struct kg_arena *arena,
                                       struct kg_error *err)
{
    struct kg_gpus gpus = read_gpus(value, arena);
    struct kg_texts texts = { 0 };

    if (gpus.count == 0) {
        kg_error_set(err, "expected architectures such as gfx1100,gfx90a:xnack+,gfx942_304cu");
        return NULL;
    }
    for (size_t i = 0; i < gpus.count; i++)
        KG_PUSH(arena, &texts, gpus.items[i].text);
    kg_text_sort_unique(&texts);
    return kg_text_join(arena, &texts, ",");
}

/* It takes what tensile-logic's option of this name takes, since `auto` gives one value to both. */
const char *kg_library_normalise_architecture(const char *value, struct kg_arena *arena,
                                              struct kg_error *err)
{
    char *lower = kg_arena_strdup(arena, value);

    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    struct kg_texts words = kg_text_split(arena, lower, ",; ");
    for (size_t i = 0; i < words.count; i++) {
        if (strcmp(words.items[i], "all") == 0)
            return "all";
    }
    return kg_library_normalise_archs(lower, arena, err);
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

struct kg_gpus kg_library_gpus(struct kg_check *check, size_t option)
{
    const char *name = check->checker->options[option].name;
    struct kg_gpus gpus = read_gpus(kg_text_or(kg_check_option(check, option), ""), check->arena);
    struct kg_gpus given =
        read_gpus(kg_text_or(kg_settings_value(&check->task->settings, name), ""), check->arena);

    for (size_t i = 0; i < gpus.count; i++) {
        gpus.items[i].option = name;
        for (size_t j = 0; j < given.count; j++) {
            if (strcmp(given.items[j].text, gpus.items[i].text) == 0)
                gpus.items[i].given = given.items[j].given;
        }
    }
    return gpus;
}

uint64_t kg_library_max_decoded(const struct kg_check *check, size_t option)
{
    return strtoull(kg_check_option(check, option), NULL, 10);
}
