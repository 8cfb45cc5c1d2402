/* Reports what the loader noted. Where releases differ, the evidence decides. */
#include "validators/checkers/device_library/proof/private.h"

struct evidence {
    struct kg_library *library;
    struct kg_map present; /* the rows that some file of the folder uses */
};

static bool has_notes(const struct kg_library_file *file)
{
    return file->sound && kg_library_find_dat(file->folder, file->stem) == file;
}

/* A GPU that is newer than kernelgate is known by the master that is named for it. */
static bool names_own_gpu(const struct kg_library_folder *folder,
                          const struct kg_unknown_name *name)
{
    for (size_t i = 0; i < folder->archs.count && name->type->kind == KG_LOAD_PROCESSOR; i++) {
        if (strcmp(folder->archs.items[i]->name, name->name) == 0)
            return true;
    }
    return false;
}

static const char *consequence_of(const struct kg_library *library,
                                  const struct kg_library_file *file, enum kg_effect effect)
{
    static const char *const at_use[] = {
        [KG_EFFECT_BAD_CAST] = "each problem that needs it will fail with std::bad_cast",
        [KG_EFFECT_DIVISION_BY_ZERO] = "it will load, and then crash with a division by zero",
        [KG_EFFECT_BAD_ACCESS] =
            "it will load, and then a problem that comes here can fail or crash",
        [KG_EFFECT_NO_SOLUTION] =
            "it will load, and a problem that comes here will find no solution",
        [KG_EFFECT_FAILED_LAUNCH] = "it will load, and then the kernel's launch will fail or crash",
    };

    if (effect == KG_EFFECT_REFUSAL ||
        (effect == KG_EFFECT_BAD_CAST && file->expected.kind != KG_CONTENT_SHARD))
        return kg_library_without(library, file);
    return kg_arena_printf(library->check->arena, "on %s %s", kg_library_gpus_of(library, file),
                           at_use[effect]);
}

static void report(struct kg_library *library, struct kg_library_file *file,
                   const struct kg_faults *faults, const char *more, enum kg_effect effect)
{
    KG_PROOF_REPORT(library, file, KG_LIBRARY_FIELD_TYPE, faults->count, "%s%s%s; %s",
                    kg_library_first_of(library, faults->count), faults->first, more,
                    consequence_of(library, file, effect));
}

static void judge_key(struct evidence *evidence, struct kg_library_file *file,
                      const struct kg_loader_use *use)
{
    struct kg_library *library = evidence->library;

    if (kg_map_find(&evidence->present, &use->row, sizeof(void *)))
        report(library, file, &use->absences,
               kg_arena_printf(library->check->arena, " has no %s, which %s", use->row->name,
                               use->is_present
                                   ? "others in this file have"
                                   : "other files have, so they may be from different releases"),
               KG_EFFECT_REFUSAL);
}

static void judge_file(struct evidence *evidence, struct kg_library_file *file)
{
    const struct kg_loader_notes *notes = &file->content.notes;

    if (notes->faults.count > 0)
        report(evidence->library, file, &notes->faults, "", notes->effect);
    for (size_t i = 0; i < notes->uses.count; i++) {
        if (notes->uses.items[i].absences.count > 0)
            judge_key(evidence, file, &notes->uses.items[i]);
    }
}

void kg_prove_fields(struct kg_library *library, struct kg_library_folder *folder)
{
    struct evidence evidence = { .library = library };

    for (size_t i = 0; i < folder->files.count; i++) {
        struct kg_library_file *file = folder->files.items[i];
        for (size_t j = 0; has_notes(file) && j < file->content.notes.uses.count; j++) {
            const struct kg_loader_use *use = &file->content.notes.uses.items[j];
            if (use->is_present)
                *kg_map_slot(&evidence.present, library->check->arena, &use->row, sizeof(void *)) =
                    file;
        }
    }
    for (size_t i = 0; i < folder->files.count; i++) {
        if (has_notes(folder->files.items[i]))
            judge_file(&evidence, folder->files.items[i]);
    }
}

static void warn_of_names(struct kg_library *library, struct kg_library_file *file, bool of_nodes)
{
    const struct kg_loader_notes *notes = &file->content.notes;
    const struct kg_unknown_name *first = NULL;
    size_t count = 0;

    for (size_t i = 0; i < notes->unknown_names.count; i++) {
        const struct kg_unknown_name *name = &notes->unknown_names.items[i];
        if ((name->type->rows == kg_loader_nodes) != of_nodes || names_own_gpu(file->folder, name))
            continue;
        first = first ? first : name;
        count += name->places.count;
    }
    if (!first)
        return;
    if (of_nodes) {
        kg_library_skip(library, KG_LIBRARY_DANGLING_INDEX, file->path);
        kg_library_skip(library, KG_LIBRARY_KEY_ARITY, file->path);
    }
    KG_PROOF_REPORT(
        library, file, of_nodes ? KG_LIBRARY_UNKNOWN_NODE : KG_LIBRARY_UNKNOWN_NAME, count,
        "%sat %s, the %s%s %s went unchecked; if the host library does not know it, then %s",
        kg_library_first_of(library, count), first->places.first, first->type->noun,
        of_nodes ? " of type" : "", first->name, kg_library_without(library, file));
}

void kg_prove_names_known(struct kg_library *library, struct kg_library_folder *folder)
{
    for (size_t i = 0; i < folder->files.count; i++) {
        if (has_notes(folder->files.items[i])) {
            warn_of_names(library, folder->files.items[i], true);
            warn_of_names(library, folder->files.items[i], false);
        }
    }
}
