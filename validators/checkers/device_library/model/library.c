/* The files of a library: what their names promise, and the findings about them. */
#include "validators/checkers/device_library/model/library.h"

#include <limits.h>
#include <stdio.h>

#include "validators/base/path.h"
#include "validators/checkers/device_library/arch.h"

const struct kg_library_variant kg_library_variants[KG_VARIANTS] = {
    { "-xnack-", KG_XNACK_OFF },
    { "-xnack+", KG_XNACK_ON },
    { "", KG_XNACK_ANY },
};

const char *kg_library_stem(struct kg_arena *arena, const char *name, const char *suffix)
{
    if (!kg_text_ends_with(name, suffix))
        return NULL;
    return kg_arena_strndup(arena, name, strlen(name) - strlen(suffix));
}

bool kg_library_is_fallback(const char *shard)
{
    return strstr(shard, "fallback") != NULL;
}

struct kg_library_folder *kg_library_add_folder(struct kg_library *library, const char *path)
{
    struct kg_library_folder *folder = kg_arena_alloc(library->check->arena, 1, sizeof *folder);

    folder->path = path;
    folder->xnack = kg_arch_modes_in(kg_path_name(path));
    KG_PUSH(library->check->arena, &library->folders, folder);
    return folder;
}

/* These are the files that a library has one of, either for each architecture or for all. */
static const struct {
    const char *prefix, *suffix;
    enum kg_content_kind kind;
} singular_files[] = {
    { "TensileLibrary_lazy", "", KG_CONTENT_MASTER },
    { KG_CATALOG_PREFIX, "", KG_CONTENT_MASTER },
    { "TensileLiteLibrary_lazy", "_Mapping", KG_CONTENT_MAPPING },
    { KG_EXTOP_PREFIX, "", KG_CONTENT_EXTOP },
};

static struct kg_expectation
expect_of_stem(struct kg_arena *arena, const struct kg_library_folder *folder, const char *stem)
{
    for (size_t i = 0; i < KG_COUNT(singular_files); i++) {
        const char *middle = kg_library_stem(arena, stem, singular_files[i].suffix);
        if (!middle || !kg_text_starts_with(middle, singular_files[i].prefix))
            continue;
        middle += strlen(singular_files[i].prefix);
        if (!*middle)
            return (struct kg_expectation){ singular_files[i].kind, .arch = folder->only_arch };
        if (*middle++ == '_' &&
            (folder->only_arch ? strcmp(middle, folder->only_arch) == 0 : kg_arch_is_name(middle)))
            return (struct kg_expectation){ singular_files[i].kind, .arch = middle };
    }
    bool is_shard = kg_text_starts_with(stem, KG_CATALOG_PREFIX);
    return (struct kg_expectation){ .kind = is_shard ? KG_CONTENT_SHARD : KG_CONTENT_MSGPACK };
}

static const char *stem_of_code(struct kg_arena *arena, const char *name)
{
    for (size_t i = 0; i < KG_VARIANTS; i++) {
        const char *stem = kg_library_stem(arena, name, ".co");
        stem = stem ? stem : kg_library_stem(arena, name, ".hsaco");
        if (stem && (stem = kg_library_stem(arena, stem, kg_library_variants[i].suffix)))
            return stem;
    }
    return NULL;
}

static void expect(struct kg_arena *arena, const struct kg_library_folder *folder,
                   struct kg_library_file *file)
{
    struct kg_expectation *expected = &file->expected;
    const char *name = file->name;
    bool zlib = kg_text_ends_with(name, ".zlib");

    if ((file->stem = kg_library_stem(arena, name, zlib ? ".dat.zlib" : ".dat"))) {
        *expected = expect_of_stem(arena, folder, file->stem);
        expected->zlib = zlib;
        /* Only in hipBLASLt's own folders is every compressed file the library's. */
        if (zlib && expected->kind == KG_CONTENT_MSGPACK && !folder->only_arch)
            expected->kind = KG_CONTENT_NONE;
    } else if ((file->stem = stem_of_code(arena, name))) {
        expected->kind = KG_CONTENT_CODE_OBJECT;
        expected->arch = folder->only_arch ? folder->only_arch : kg_arch_last_in(arena, name);
    } else if ((file->stem = kg_library_stem(arena, name, ".yaml"))) {
        struct kg_expectation as_dat = expect_of_stem(arena, folder, file->stem);
        file->is_yaml_master = as_dat.kind == KG_CONTENT_MASTER;
        expected->arch = as_dat.arch;
        if (folder->only_arch && strcmp(name, "metadata.yaml") != 0)
            expected->kind = KG_CONTENT_YAML;
    }
    expected->arch_alias = expected->arch ? kg_arch_processor(arena, expected->arch) : NULL;
}

unsigned kg_library_selected_modes(const struct kg_library *library, const char *arch)
{
    unsigned modes = library->selected.count > 0 ? 0 : KG_XNACK_ANY;

    for (size_t i = 0; i < library->selected.count; i++) {
        if (kg_arch_overlaps(kg_arch_in_file_names(library->selected.items[i].arch),
                             kg_arch_in_file_names(arch)))
            modes |= library->selected.items[i].xnack;
    }
    return modes;
}

bool kg_library_selects_name(const struct kg_library *library, const char *name)
{
    const char *arch = kg_arch_last_in(library->check->arena, name);
    return !arch || kg_library_selected_modes(library, arch) & kg_arch_modes_in(name);
}

struct kg_gpus kg_library_demands(const struct kg_library *library)
{
    struct kg_gpus demands = { 0 };

    for (size_t i = 0; i < library->selected.count; i++)
        KG_PUSH(library->check->arena, &demands, library->selected.items[i]);
    for (size_t i = 0; i < library->expected.count; i++) {
        const struct kg_gpu *gpu = &library->expected.items[i];
        if (kg_library_selected_modes(library, gpu->arch) & gpu->xnack)
            KG_PUSH(library->check->arena, &demands, *gpu);
    }
    return demands;
}

void kg_library_add_file(struct kg_library *library, struct kg_library_folder *folder,
                         const struct kg_entry *entry)
{
    struct kg_arena *arena = library->check->arena;
    /* In a folder for one architecture, a file that is named for another is a fault of that one. */
    const char *arch = folder->only_arch ? folder->only_arch : kg_arch_last_in(arena, entry->name);

    if (arch && !(kg_library_selected_modes(library, arch) & kg_arch_modes_in(entry->name)))
        return;
    struct kg_library_file *file = kg_arena_alloc(arena, 1, sizeof *file);
    file->folder = folder;
    file->name = entry->name;
    file->path = kg_path_join(arena, folder->path, entry->name);
    file->kind = entry->kind;
    expect(arena, folder, file);
    KG_PUSH(arena, &folder->files, file);
    kg_map_put(&folder->by_name, arena, file->name, file);
}

enum kg_runtime kg_library_runtime(const struct kg_library *library,
                                   const struct kg_library_folder *folder)
{
    if (folder->runtime && folder->runtime != KG_EVERY_RUNTIME)
        return folder->runtime;
    return kg_text_equal(library->install.product, "rocblas") ? KG_ROCBLAS : KG_HIPBLASLT_7;
}

struct kg_library_file *kg_library_find(const struct kg_library_folder *folder, const char *stem,
                                        const char *suffix)
{
    char name[PATH_MAX];

    if (snprintf(name, sizeof name, "%s%s", stem, suffix) >= (int)sizeof name)
        return NULL;
    return kg_map_get(&folder->by_name, name);
}

struct kg_library_file *kg_library_find_dat(const struct kg_library_folder *folder,
                                            const char *stem)
{
    struct kg_library_file *zlib = kg_library_find(folder, stem, ".dat.zlib");
    struct kg_library_file *plain = kg_library_find(folder, stem, ".dat");

    return zlib && ((zlib->sound && !folder->ignores_zlib) || !plain) ? zlib : plain;
}

bool kg_library_is_catalog(const struct kg_library_folder *folder,
                           const struct kg_library_file *file)
{
    return file->sound &&
           (file->expected.kind == KG_CONTENT_MASTER || file->expected.kind == KG_CONTENT_SHARD) &&
           kg_library_find_dat(folder, file->stem) == file;
}

const char *kg_library_path(const struct kg_library *library,
                            const struct kg_library_folder *folder, const char *stem,
                            const char *suffix)
{
    struct kg_arena *arena = library->check->arena;
    return kg_path_join(arena, folder->path, kg_arena_printf(arena, "%s%s", stem, suffix));
}

struct kg_texts kg_library_arch_names(const struct kg_library *library)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; i < library->folders.count; i++) {
        const struct kg_library_folder *folder = library->folders.items[i];
        for (size_t j = 0; j < folder->archs.count; j++)
            KG_PUSH(library->check->arena, &names, folder->archs.items[j]->name);
    }
    kg_text_sort_unique(&names);
    return names;
}

uint64_t kg_library_count_solutions(const struct kg_library *library)
{
    uint64_t solutions = 0;

    for (size_t i = 0; i < library->folders.count; i++) {
        const struct kg_library_folder *folder = library->folders.items[i];
        for (size_t j = 0; j < folder->files.count; j++) {
            if (kg_library_is_catalog(folder, folder->files.items[j]))
                solutions += folder->files.items[j]->content.catalog.solutions.count;
        }
    }
    return solutions;
}

/* *reported is the severity of the gravest finding at this path so far. */
static void report_once(struct kg_check *check, const struct kg_rule *rule,
                        const struct kg_where *where, enum kg_severity *reported,
                        const char *format, va_list arguments)
{
    if (kg_check_severity(check, rule) <= *reported) {
        kg_check_skipped(check, rule, where->path, NULL);
        return;
    }
    *reported = kg_check_severity(check, rule);
    kg_check_report(check, rule, where, "%s", kg_arena_vprintf(check->arena, format, arguments));
}

void kg_library_report(struct kg_library *library, struct kg_library_file *file,
                       const struct kg_rule *rule, size_t count, const char *format, ...)
{
    struct kg_where where = { .path = file->path, .count = (uint32_t)count };
    va_list arguments;

    va_start(arguments, format);
    report_once(library->check, rule, &where, &file->reported, format, arguments);
    va_end(arguments);
}

void kg_library_report_faults(struct kg_library *library, struct kg_library_file *file,
                              const struct kg_rule *rule, const struct kg_faults *faults,
                              const char *format, ...)
{
    struct kg_where where = { .path = file->path,
                              .count = faults->count,
                              .places =
                                  faults->places.count == faults->count ? &faults->places : NULL };
    va_list arguments;

    va_start(arguments, format);
    report_once(library->check, rule, &where, &file->reported, format, arguments);
    va_end(arguments);
}

static enum kg_severity *reported_at(struct kg_library *library, const char *path)
{
    struct kg_arena *arena = library->check->arena;
    void **reported = kg_map_slot(&library->reported_missing, arena, path, strlen(path));

    if (!*reported)
        *reported = kg_arena_alloc(arena, 1, sizeof(enum kg_severity));
    return *reported;
}

void kg_library_report_missing(struct kg_library *library, const char *path,
                               const struct kg_rule *rule, size_t count, const char *format, ...)
{
    struct kg_where where = { .path = path, .count = (uint32_t)count };
    va_list arguments;

    va_start(arguments, format);
    report_once(library->check, rule, &where, reported_at(library, path), format, arguments);
    va_end(arguments);
}

const char *kg_library_gpus_of(const struct kg_library *library, const struct kg_library_file *file)
{
    struct kg_arena *arena = library->check->arena;
    const struct kg_library_folder *folder = file->folder;
    const char *named = folder->only_arch ? folder->only_arch : kg_arch_last_in(arena, file->name);
    struct kg_texts gpus = { 0 };

    if (named)
        return named;
    for (size_t i = 0; i < file->uses.count; i++)
        KG_PUSH(arena, &gpus, file->uses.items[i].arch->name);
    for (size_t i = 0; i < folder->archs.count && file->uses.count == 0; i++)
        KG_PUSH(arena, &gpus, folder->archs.items[i]->name);
    kg_text_sort_unique(&gpus);
    return gpus.count > 0 ? kg_text_join(arena, &gpus, ", ") : "any GPU";
}

const char *kg_library_without(const struct kg_library *library, const struct kg_library_file *file)
{
    static const char *const consequences[] = {
        [KG_CONTENT_YAML] = "the runtime cannot load it",
        [KG_CONTENT_MSGPACK] = "the runtime cannot load it",
        [KG_CONTENT_SHARD] = "the process will crash at the first problem that needs it",
        [KG_CONTENT_MASTER] = "the runtime will fail to start",
        [KG_CONTENT_EXTOP] = "softmax, layer norm and amax will fail",
        [KG_CONTENT_MAPPING] = "the runtime will fail to start, or to find a solution by its index",
        [KG_CONTENT_CODE_OBJECT] = "its kernels will fail to launch",
    };
    return kg_arena_printf(library->check->arena, "on %s %s", kg_library_gpus_of(library, file),
                           consequences[file->expected.kind]);
}

const char *kg_library_first_of(const struct kg_library *library, size_t count)
{
    return count > 1 ? kg_arena_printf(library->check->arena, "first of %zu: ", count) : "";
}

void kg_library_skip(struct kg_library *library, enum kg_library_rule rule, const char *path)
{
    kg_check_skipped(library->check, &kg_library_rules[rule], path, NULL);
}
