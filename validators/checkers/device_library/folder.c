#include "validators/checkers/device_library/folder.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "validators/base/path.h"

static const char *const variants[] = { "-xnack-", "-xnack+", "" };

struct kg_library_file *kg_library_add(struct kg_library_folder *folder, struct kg_arena *arena,
                                       const char *name)
{
    struct kg_library_file *file = kg_arena_alloc(arena, 1, sizeof *file);

    file->name = name;
    file->path = kg_path_join(arena, folder->path, name);
    KG_PUSH(arena, &folder->files, file);
    kg_map_put(&folder->by_name, arena, name, file);
    return file;
}

static struct kg_library_file *find(const struct kg_library_folder *folder, const char *stem,
                                    const char *variant, const char *suffix)
{
    char name[PATH_MAX];

    if (snprintf(name, sizeof name, "%s%s%s", stem, variant, suffix) >= (int)sizeof name)
        return NULL;
    return kg_map_get(&folder->by_name, name);
}

struct kg_library_file *kg_library_find(const struct kg_library_folder *folder, const char *stem,
                                        const char *suffix)
{
    return find(folder, stem, "", suffix);
}

bool kg_library_has_variant(const struct kg_library_folder *folder, const char *stem,
                            const char *extension)
{
    for (size_t i = 0; i < KG_COUNT(variants); i++) {
        if (find(folder, stem, variants[i], extension))
            return true;
    }
    return false;
}

const char *kg_library_stem(struct kg_arena *arena, const char *name, const char *suffix)
{
    if (!kg_text_ends_with(name, suffix))
        return NULL;
    return kg_arena_strndup(arena, name, strlen(name) - strlen(suffix));
}

const char *kg_library_without_variant(struct kg_arena *arena, const char *stem)
{
    const char *bare = NULL;

    for (size_t i = 0; i < KG_COUNT(variants) && !bare; i++)
        bare = kg_library_stem(arena, stem, variants[i]);
    return bare;
}

void kg_library_require_helpers(struct kg_check *check, const struct kg_library_folder *folder,
                                const char *arch, const struct kg_rule *rule)
{
    const char *stem = kg_arena_printf(check->arena, "Kernels.so-000-%s", arch);

    if (kg_library_has_variant(folder, stem, ".hsaco"))
        return;
    const char *name = kg_arena_printf(check->arena, "%s.hsaco", stem);
    kg_check_report(check, rule,
                    &(struct kg_where){ .path = kg_path_join(check->arena, folder->path, name) },
                    "the helper kernels for %s are missing, in every xnack variant", arch);
}

static void read_file(void *context, size_t index, struct kg_scratch *scratch)
{
    const struct kg_library_reader *reader = context;
    struct kg_library_file *file = reader->files.items[index];
    bool keeps_lists =
        file->expected.kind == KG_CONTENT_MASTER || file->expected.kind == KG_CONTENT_MAPPING;
    enum kg_fault fault = KG_FAULT_UNREADABLE;
    struct kg_error err;
    uint64_t size;
    int fd;

    if (kg_tree_open(&reader->check->target, file->path, &fd, &size, &err) == KG_OK) {
        fault = kg_content_read(fd, size, &file->expected, reader->max_decoded,
                                keeps_lists ? &file->arena : &scratch->arena, &file->content, &err);
        close(fd);
    }
    file->good = fault == KG_FAULT_NONE;
    if (fault == KG_FAULT_UNREADABLE)
        kg_check_report_input(reader->check, KG_INPUT_UNREADABLE, file->path, &err);
    else if (!file->good)
        kg_check_report(reader->check, reader->rules[fault],
                        &(struct kg_where){ .path = file->path }, "%s", err.message);
    else if (reader->inspect)
        reader->inspect(reader->context, file, &scratch->arena);
    if (!keeps_lists)
        file->content.catalog =
            (struct kg_catalog){ .solutions = file->content.catalog.solutions,
                                 .lowest_index = file->content.catalog.lowest_index };
}

void kg_library_read(struct kg_library_reader *reader)
{
    kg_check_for_each(reader->check, reader->files.count, read_file, reader);
    for (size_t i = 0; i < reader->files.count; i++)
        kg_arena_absorb(reader->check->arena, &reader->files.items[i]->arena);
}
