/* Reports what the loader noted. Where releases differ, the evidence decides. */
#include "validators/checkers/device_library/proof/private.h"

struct evidence {
    struct kg_library *library;
    struct kg_map present; /* the rows that some file of the folder uses */
    struct kg_map in_host; /* by name, whether the host library has that string */
    bool file_is_refused;  /* the present file has been counted among the host's refusals */
};

static bool has_notes(const struct kg_library_file *file)
{
    return file->sound && file->expected.kind != KG_CONTENT_MSGPACK &&
           kg_library_find_dat(file->folder, file->stem) == file;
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
    KG_PROOF_REPORT_FAULTS(library, file, KG_LIBRARY_FIELD_TYPE, faults, "%s%s%s; %s",
                           kg_library_first_of(library, faults->count), faults->first, more,
                           consequence_of(library, file, effect));
}

enum answer { NO_EVIDENCE, KNOWS, LACKS };

static enum answer ask_host(struct evidence *evidence, const char *name)
{
    static const enum answer answers[] = { NO_EVIDENCE, KNOWS, LACKS };
    struct kg_library *library = evidence->library;

    if (!library->host.has_loader)
        return NO_EVIDENCE;
    void **answer = kg_map_slot(&evidence->in_host, library->check->arena, name, strlen(name));
    if (!*answer)
        *answer = (void *)&answers[kg_host_has_string(&library->host, name) ? KNOWS
                                   : strlen(name) > KG_MAX_INLINED_BYTES    ? LACKS
                                                                            : NO_EVIDENCE];
    return *(enum answer *)*answer;
}

/* Another release is one fault and not hundreds, so it is reported once, on the host library. */
static void add_refusal(struct evidence *evidence, const struct kg_library_file *file,
                        const char *how, const char *name, const char *but)
{
    struct kg_library *library = evidence->library;

    if (!evidence->file_is_refused)
        KG_FAULTS_ADD(&library->host_refusals, library->check->arena,
                      "its loader %s %s, which %s %s, so the two are from different releases; %s",
                      how, name, file->name, but, kg_library_without(library, file));
    evidence->file_is_refused = true;
}

static void judge_absent_key(struct evidence *evidence, struct kg_library_file *file,
                             const struct kg_loader_use *use)
{
    struct kg_library *library = evidence->library;
    enum answer answer = ask_host(evidence, use->row->name);

    if (answer != LACKS && kg_map_find(&evidence->present, &use->row, sizeof(void *)))
        report(library, file, &use->absences,
               kg_arena_printf(library->check->arena, " has no %s, which %s", use->row->name,
                               use->is_present
                                   ? "others in this file have"
                                   : "other files have, so they may be from different releases"),
               KG_EFFECT_REFUSAL);
    else if (answer == KNOWS)
        add_refusal(evidence, file, "requires the key", use->row->name, "lacks");
}

static void judge_file(struct evidence *evidence, struct kg_library_file *file)
{
    struct kg_library *library = evidence->library;
    const struct kg_loader_notes *notes = &file->content.notes;

    evidence->file_is_refused = false;
    if (notes->faults.count > 0)
        report(library, file, &notes->faults, "", notes->effect);
    for (size_t i = 0; i < notes->uses.count; i++) {
        const struct kg_loader_use *use = &notes->uses.items[i];
        if (use->absences.count > 0)
            judge_absent_key(evidence, file, use);
        else if (use->row->need == KG_NEED_NAME && ask_host(evidence, use->row->name) == LACKS)
            add_refusal(evidence, file, "does not know the name", use->row->name, "uses");
    }
    for (size_t i = 0; i < notes->unknown_names.count; i++) {
        const struct kg_unknown_name *name = &notes->unknown_names.items[i];
        if (ask_host(evidence, name->name) != LACKS)
            continue;
        report(library, file, &name->places,
               kg_arena_printf(library->check->arena,
                               " has the %s '%s', which %s does not know, so it is misspelt or the "
                               "two are from different releases",
                               name->type->noun, name->name, library->host.name),
               KG_EFFECT_REFUSAL);
        break;
    }
}

/* Only a loader that a distribution has patched reads zstd. */
static void judge_compression(struct kg_library *library, struct kg_library_file *file)
{
    const struct kg_host *host = &library->host;
    bool is_zlib = file->expected.zlib && file->folder->ignores_zlib;

    if (is_zlib || (file->content.is_zstd && host->has_loader && !kg_host_mentions(host, "ZSTD_") &&
                    !kg_host_mentions(host, "zstd")))
        KG_PROOF_REPORT(library, file, KG_LIBRARY_COMPRESSED_CATALOG, 1, "%s does not read %s; %s",
                        host->has_loader ? host->name : "rocBLAS",
                        is_zlib ? "a .dat.zlib" : "a catalog that is compressed with zstd",
                        kg_library_without(library, file));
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
        if (!has_notes(folder->files.items[i]))
            continue;
        judge_compression(library, folder->files.items[i]);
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
        "%sat %s, the %s%s %s went unchecked; if the loader does not take it there, then %s",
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
