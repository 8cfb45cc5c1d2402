#include "validators/checkers/device_library/arch.h"

#include <string.h>

#include "validators/base/text.h"

/* LLVM's EF_AMDGPU_MACH values. */
static const char *const arch_of_machine[UINT8_MAX + 1] = {
    [0x2a] = "gfx803",         [0x2c] = "gfx900",  [0x2d] = "gfx902",  [0x2e] = "gfx904",
    [0x2f] = "gfx906",         [0x30] = "gfx908",  [0x31] = "gfx909",  [0x32] = "gfx90c",
    [0x33] = "gfx1010",        [0x34] = "gfx1011", [0x35] = "gfx1012", [0x36] = "gfx1030",
    [0x37] = "gfx1031",        [0x38] = "gfx1032", [0x39] = "gfx1033", [0x3d] = "gfx1035",
    [0x3e] = "gfx1034",        [0x3f] = "gfx90a",  [0x40] = "gfx940",  [0x41] = "gfx1100",
    [0x42] = "gfx1013",        [0x43] = "gfx1150", [0x44] = "gfx1103", [0x45] = "gfx1036",
    [0x46] = "gfx1101",        [0x47] = "gfx1102", [0x48] = "gfx1200", [0x49] = "gfx1250",
    [0x4a] = "gfx1151",        [0x4b] = "gfx941",  [0x4c] = "gfx942",  [0x4e] = "gfx1201",
    [0x4f] = "gfx950",         [0x55] = "gfx1152", [0x58] = "gfx1153", [0x5a] = "gfx1251",
    [0xeb] = "gfx1250-strict",
};

/* Code for a whole family, such as gfx11-generic. */
static const uint8_t generic_machines[] = { 0x51, 0x52, 0x53, 0x54, 0x59, 0x5f };

size_t kg_arch_word_length(const char *text)
{
    return strspn(text, "0123456789abcdefghijklmnopqrstuvwxyz");
}

size_t kg_arch_length(const char *text)
{
    size_t length = kg_text_starts_with(text, "gfx") ? kg_arch_word_length(text) : 0;
    return length > strlen("gfx") ? length : 0;
}

bool kg_arch_is(const char *text, const char *suffix)
{
    size_t length = kg_arch_length(text);
    return length > 0 && strcmp(text + length, suffix) == 0;
}

bool kg_arch_is_served(const char *arch, const struct kg_code_object *object)
{
    for (size_t i = 0; i < object->count; i++) {
        const struct kg_device_code *code = &object->items[i];
        if (memchr(generic_machines, code->machine, sizeof generic_machines) ||
            (kg_text_equal(arch_of_machine[code->machine], arch) &&
             (!code->id_arch || strcmp(code->id_arch, arch) == 0)))
            return true;
    }
    for (size_t machine = 0; machine < KG_COUNT(arch_of_machine); machine++) {
        if (kg_text_equal(arch_of_machine[machine], arch))
            return false;
    }
    return true;
}

const char *kg_arch_describe(const struct kg_code_object *object, struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; i < object->count; i++) {
        const struct kg_device_code *code = &object->items[i];
        const char *name = arch_of_machine[code->machine];
        if (!name)
            name = kg_arena_printf(arena, "machine 0x%02x", code->machine);
        if (code->id_arch && strcmp(code->id_arch, name) != 0)
            name = kg_arena_printf(arena, "%s (labelled '%s')", name, code->id_arch);
        KG_PUSH(arena, &names, name);
    }
    kg_text_sort_unique(&names);
    return kg_text_join(arena, &names, ", ");
}
