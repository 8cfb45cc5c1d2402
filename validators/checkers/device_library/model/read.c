#include "validators/checkers/device_library/model/read.h"

#include <pthread.h>
#include <unistd.h>

#include "validators/checkers/device_library/model/private.h"

/* An arena for each file would waste a chunk each, so the threads take turns with a few of these.
 */
struct memory {
    struct kg_arena arena;
    struct kg_decoder_cache cache;
};

struct reading {
    struct kg_library *library;
    struct kg_library_files files;
    pthread_mutex_t lock;
    struct kg_arena bookkeeping;
    KG_VECTOR(struct memory) idle;
};

enum kg_result kg_library_open(const struct kg_library *library, const struct kg_library_file *file,
                               struct kg_content_source *source, struct kg_error *err)
{
    *source = (struct kg_content_source){ .max_decoded = library->max_decoded,
                                          .expected = &file->expected,
                                          .runtime = file->folder->runtime };
    return kg_tree_open(&library->check->target, file->path, &source->fd, &source->size, err);
}

static void read_into(struct kg_library *library, struct kg_library_file *file,
                      struct kg_scratch *scratch, struct memory *memory)
{
    struct kg_arena *arena = &memory->arena;
    struct kg_content_source source;
    struct kg_error err;

    file->damage = KG_DAMAGE_UNREADABLE;
    if (kg_library_open(library, file, &source, &err) == KG_OK) {
        file->bytes = source.size;
        source.cache = &memory->cache;
        file->damage = kg_content_read(&source, scratch, arena, &file->content, &err);
        close(source.fd);
    }
    file->sound = file->damage == KG_DAMAGE_NONE;
    if (file->damage == KG_DAMAGE_UNREADABLE)
        kg_check_report_input(library->check, KG_INPUT_UNREADABLE, file->path, &err);
    else if (!file->sound)
        file->damage_text = kg_arena_strdup(arena, err.message);
}

/* A master has no solutions as a rule, so the first solution in the folder speaks for all of it.
 * With none, the names of every runtime will do. */
static enum kg_runtime runtime_of(const struct kg_library *library,
                                  const struct kg_library_folder *folder)
{
    enum kg_runtime runtime = 0;
    struct kg_content_source source;
    struct kg_error unused;

    for (size_t i = 0; i < folder->files.count && !runtime; i++) {
        const struct kg_library_file *file = folder->files.items[i];
        bool is_catalog =
            file->expected.kind == KG_CONTENT_SHARD || file->expected.kind == KG_CONTENT_MASTER;
        if (is_catalog && kg_library_open(library, file, &source, &unused) == KG_OK) {
            runtime = kg_content_runtime(&source);
            close(source.fd);
        }
    }
    return runtime ? runtime : KG_EVERY_RUNTIME;
}

/* This waits until the masters have been followed, which tells the GPUs of a shared file. */
static void report_damage(struct kg_library *library, const struct kg_library_folder *folder)
{
    for (size_t i = 0; i < folder->files.count; i++) {
        const struct kg_library_file *file = folder->files.items[i];
        bool may_load = file->damage == KG_DAMAGE_TOO_LARGE;
        if (file->damage_text)
            kg_check_report(library->check, library->rule_ids->damage[file->damage],
                            &(struct kg_where){ .path = file->path }, "%s%s%s", file->damage_text,
                            may_load ? "" : "; ",
                            may_load ? "" : kg_library_without(library, file));
    }
}

static void read_file(void *context, size_t index, struct kg_scratch *scratch)
{
    struct reading *reading = context;
    struct memory memory = { 0 };

    pthread_mutex_lock(&reading->lock);
    if (reading->idle.count > 0)
        memory = reading->idle.items[--reading->idle.count];
    pthread_mutex_unlock(&reading->lock);
    read_into(reading->library, reading->files.items[index], scratch, &memory);
    pthread_mutex_lock(&reading->lock);
    KG_PUSH(&reading->bookkeeping, &reading->idle, memory);
    pthread_mutex_unlock(&reading->lock);
}

/* No release of rocBLAS is known to open a .dat.zlib. */
static bool ignores_zlib(const struct kg_library *library)
{
    if (!library->host.has_loader)
        return kg_text_equal(library->install.product, "rocblas");
    return !kg_host_mentions(&library->host, ".zlib") &&
           !kg_host_has_string(&library->host, "inflate");
}

/* Reads the masters, or the other files, or both. */
static void read_files(struct kg_library *library, bool masters, bool others)
{
    struct reading reading = { .library = library, .lock = PTHREAD_MUTEX_INITIALIZER };

    for (size_t i = 0; i < library->folders.count; i++) {
        const struct kg_library_files *files = &library->folders.items[i]->files;
        for (size_t j = 0; j < files->count; j++) {
            enum kg_content_kind kind = files->items[j]->expected.kind;
            if (files->items[j]->kind == KG_FILE && kind &&
                (kind == KG_CONTENT_MASTER ? masters : others))
                KG_PUSH(&reading.bookkeeping, &reading.files, files->items[j]);
        }
    }
    kg_check_for_each(library->check, reading.files.count, read_file, &reading);
    for (size_t i = 0; i < reading.idle.count; i++) {
        kg_arena_absorb(library->check->arena, &reading.idle.items[i].arena);
        kg_decoder_cache_free(&reading.idle.items[i].cache);
    }
    kg_arena_free(&reading.bookkeeping);
}

static void read_all(struct kg_library *library)
{
    bool is_narrowed = library->selected.count > 0;

    library->host = kg_install_host(&library->install, library->check->arena);
    for (size_t i = 0; i < library->folders.count; i++) {
        struct kg_library_folder *folder = library->folders.items[i];
        kg_lookup_leave_out_shared_master(library, folder);
        folder->ignores_zlib = ignores_zlib(library);
        folder->runtime = runtime_of(library, folder);
    }
    read_files(library, true, !is_narrowed);
    if (!is_narrowed)
        return;
    for (size_t i = 0; i < library->folders.count; i++)
        kg_lookup_leave_out_others(library, library->folders.items[i]);
    read_files(library, false, true);
}

void kg_library_read(struct kg_library *library)
{
    bool opens_files = kg_check_has_extras(library->check) || library->workload;

    if (opens_files)
        read_all(library);
    for (size_t i = 0; i < library->folders.count; i++) {
        kg_lookup_masters(library, library->folders.items[i]);
        report_damage(library, library->folders.items[i]);
    }
    if (opens_files)
        kg_library_add_inventory(library);
}

const char *kg_library_kernel_name(const struct kg_library *library,
                                   const struct kg_library_file *catalog,
                                   const struct kg_solution *solution)
{
    struct kg_content_source source;
    struct kg_error unused;
    const char *name = NULL;

    if (kg_library_open(library, catalog, &source, &unused) == KG_OK) {
        name = kg_content_kernel_name(&source, solution, library->check->arena);
        close(source.fd);
    }
    return name ? name : "(the catalog changed while it was read)";
}
