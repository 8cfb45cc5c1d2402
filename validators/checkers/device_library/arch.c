#include "validators/checkers/device_library/arch.h"

#include <fnmatch.h>
#include <string.h>

#include "validators/base/text.h"

/* These are LLVM's EF_AMDGPU_MACH values. */
static const char *const arch_of_machine[UINT8_MAX + 1] = {
    [0x2a] = "gfx803",  [0x2c] = "gfx900",         [0x2d] = "gfx902",  [0x2e] = "gfx904",
    [0x2f] = "gfx906",  [0x30] = "gfx908",         [0x31] = "gfx909",  [0x32] = "gfx90c",
    [0x33] = "gfx1010", [0x34] = "gfx1011",        [0x35] = "gfx1012", [0x36] = "gfx1030",
    [0x37] = "gfx1031", [0x38] = "gfx1032",        [0x39] = "gfx1033", [0x3d] = "gfx1035",
    [0x3e] = "gfx1034", [0x3f] = "gfx90a",         [0x40] = "gfx940",  [0x41] = "gfx1100",
    [0x42] = "gfx1013", [0x43] = "gfx1150",        [0x44] = "gfx1103", [0x45] = "gfx1036",
    [0x46] = "gfx1101", [0x47] = "gfx1102",        [0x48] = "gfx1200", [0x49] = "gfx1250",
    [0x4a] = "gfx1151", [0x4b] = "gfx941",         [0x4c] = "gfx942",  [0x4e] = "gfx1201",
    [0x4f] = "gfx950",  [0x55] = "gfx1152",        [0x58] = "gfx1153", [0x5a] = "gfx1251",
    [0x50] = "gfx1310", [0x57] = "gfx1154",        [0x5c] = "gfx1172", [0x5d] = "gfx1170",
    [0x5e] = "gfx1171", [0xeb] = "gfx1250-strict",
};

/* Generic code runs on the architectures that match its family's pattern. */
static const struct family {
    const char *name, *pattern;
} family_of_machine[UINT8_MAX + 1] = {
    [0x51] = { "gfx9-generic", "gfx90[02469c]" }, [0x5f] = { "gfx9-4-generic", "gfx9@(42|50)" },
    [0x52] = { "gfx10-1-generic", "gfx101?" },    [0x53] = { "gfx10-3-generic", "gfx103?" },
    [0x54] = { "gfx11-generic", "gfx11[05]?" },   [0x62] = { "gfx11-7-generic", "gfx117?" },
    [0x59] = { "gfx12-generic", "gfx120?" },      [0x5b] = { "gfx12-5-generic", "gfx125?*" },
    [0x63] = { "gfx13-generic", "gfx13??" },
};

static const char strict_suffix[] = "-strict", generic_suffix[] = "-generic";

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

size_t kg_arch_name_length(const char *text)
{
    size_t length = kg_arch_length(text), minor = 0;

    if (length == 0 || kg_text_starts_with(text + length, strict_suffix))
        return length ? length + strlen(strict_suffix) : 0;
    if (text[length] == '-' && (minor = strspn(text + length + 1, "0123456789")) > 0)
        minor++;
    return kg_text_starts_with(text + length + minor, generic_suffix)
               ? length + minor + strlen(generic_suffix)
               : length;
}

bool kg_arch_is_name(const char *text)
{
    return *text && !text[kg_arch_name_length(text)];
}

bool kg_arch_is_generic(const char *text)
{
    return kg_arch_is_name(text) && kg_text_ends_with(text, generic_suffix);
}

unsigned kg_arch_modes_in(const char *name)
{
    if (strstr(name, "xnack-"))
        return KG_XNACK_OFF;
    return strstr(name, "xnack+") ? KG_XNACK_ON : KG_XNACK_ANY;
}

const char *kg_arch_mode_name(unsigned xnack)
{
    return xnack == KG_XNACK_ON ? "xnack+" : "xnack-";
}

const char *kg_arch_last_in(struct kg_arena *arena, const char *name)
{
    const char *arch = NULL;

    for (size_t length; *name; name += length ? length : 1) {
        if ((length = kg_arch_name_length(name)) > 0)
            arch = kg_arena_strndup(arena, name, length);
    }
    return arch;
}

static const struct family *family_named(const char *name)
{
    if (!kg_text_ends_with(name, generic_suffix))
        return NULL;
    for (size_t machine = 0; machine < KG_COUNT(family_of_machine); machine++) {
        if (kg_text_equal(family_of_machine[machine].name, name))
            return &family_of_machine[machine];
    }
    return NULL;
}

static bool is_in_family(const char *arch, const struct family *family)
{
    return family && (family_named(arch) ? family_named(arch) == family
                                         : fnmatch(family->pattern, arch, FNM_EXTMATCH) == 0);
}

bool kg_arch_overlaps(const char *a, const char *b)
{
    return strcmp(a, b) == 0 || is_in_family(a, family_named(b)) ||
           is_in_family(b, family_named(a));
}

const char *kg_arch_processor(struct kg_arena *arena, const char *arch)
{
    if (!kg_text_ends_with(arch, strict_suffix))
        return arch;
    return kg_arena_strndup(arena, arch, strlen(arch) - strlen(strict_suffix));
}

const char *kg_arch_in_file_names(const char *arch)
{
    return strcmp(arch, "gfx1250v0") == 0 ? "gfx1250" : arch;
}

bool kg_arch_is_known(const char *arch)
{
    for (size_t machine = 0; machine < KG_COUNT(arch_of_machine); machine++) {
        if (kg_text_equal(arch_of_machine[machine], arch))
            return true;
    }
    return family_named(arch) != NULL;
}

bool kg_arch_runs(const char *arch, const struct kg_code_object *object, size_t entry)
{
    const struct kg_device_code *code = &object->items[entry];
    const struct family *family = &family_of_machine[code->machine];

    if (family->name)
        return is_in_family(arch, family);
    if (kg_text_equal(arch_of_machine[code->machine], arch))
        return !code->id_arch || strcmp(code->id_arch, arch) == 0;
    if (kg_arch_is_known(arch))
        return false;
    for (size_t i = 0; i < object->count; i++) {
        if (kg_text_equal(object->items[i].id_arch, arch))
            return kg_text_equal(code->id_arch, arch);
    }
    return true;
}

bool kg_arch_is_served(const char *arch, const struct kg_code_object *object)
{
    for (size_t i = 0; i < object->count; i++) {
        if (kg_arch_runs(arch, object, i))
            return true;
    }
    return false;
}

bool kg_arch_has_generic_code(const struct kg_code_object *object)
{
    for (size_t i = 0; i < object->count; i++) {
        if (family_of_machine[object->items[i].machine].name)
            return true;
    }
    return false;
}

const char *kg_arch_target(const struct kg_device_code *code)
{
    const char *arch = arch_of_machine[code->machine];
    return arch ? arch : family_of_machine[code->machine].name;
}

const char *kg_arch_describe(const struct kg_code_object *object, struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; i < object->count; i++) {
        const struct kg_device_code *code = &object->items[i];
        const char *name = kg_arch_target(code);
        if (!name)
            name = kg_arena_printf(arena, "machine 0x%02x", code->machine);
        if (code->id_arch && strcmp(code->id_arch, name) != 0)
            name = kg_arena_printf(arena, "%s (labelled '%s')", name, code->id_arch);
        KG_PUSH(arena, &names, name);
    }
    kg_text_sort_unique(&names);
    return kg_text_join(arena, &names, ", ");
}

uint32_t kg_arch_lds_bytes(const struct kg_device_code *code)
{
    const char *target = kg_arch_target(code);

    if (!target || kg_text_starts_with(target, "gfx13") || strcmp(target, "gfx1251") == 0 ||
        strcmp(target, "gfx12-5-generic") == 0)
        return 0;
    if (kg_text_starts_with(target, "gfx1250"))
        return 320 << 10;
    return strcmp(target, "gfx950") == 0 ? 160 << 10 : 64 << 10;
}

bool kg_arch_lacks_wave32(const struct kg_device_code *code)
{
    const char *target = kg_arch_target(code);
    return target && (kg_text_starts_with(target, "gfx8") || kg_text_starts_with(target, "gfx9"));
}
