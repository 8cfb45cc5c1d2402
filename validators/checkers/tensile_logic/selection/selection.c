#include "validators/checkers/tensile_logic/selection/selection.h"

#include <fnmatch.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document/sidecar.h"
#include "validators/checkers/tensile_logic/selection/architectures.h"
#include "validators/checkers/tensile_logic/selection/folders.h"
#include "validators/checkers/tensile_logic/selection/links.h"
#include "validators/engine/run/stream.h"
#include "validators/formats/builder.h"

static const char suffix[] = ".yaml";

/* A dangling link may stand for a file that was meant to be checked. */
static bool is_candidate(const struct kg_entry *entry)
{
    return (entry->kind == KG_FILE || entry->kind == KG_ABSENT) &&
           kg_text_ends_with(entry->name, suffix);
}

static bool is_misnamed(const struct kg_entry *entry)
{
    const char *dot = strrchr(entry->name, '.');

    return entry->kind == KG_FILE && dot && strcmp(dot, suffix) != 0 &&
           (strcasecmp(dot, suffix) == 0 || strcasecmp(dot, ".yml") == 0);
}

/* An emptied file may be the only logic there is, and then only its place tells. */
static bool is_sign_of_logic(const struct kg_search *search, const char *name,
                             struct kg_buffer *text)
{
    enum kg_logic_look look = kg_logic_recognition_look_at(search->top, name, text);
    struct kg_texts folders = kg_logic_folders_of(NULL, name, search->arena);

    return look == KG_LOOKS_LIKE_LOGIC ||
           ((look == KG_LOOKS_UNCLEAR || kg_logic_recognition_is_named_so(name)) &&
            kg_logic_folders_library_type(&folders));
}

void kg_logic_selection_find(struct kg_search *search)
{
    struct kg_buffer text = { 0 };
    bool found = kg_text_ends_with(kg_tree_name(search->top), suffix) &&
                 is_sign_of_logic(search, ".", &text);

    for (size_t i = 0; i < search->entries.count && !found; i++) {
        const struct kg_entry *entry = &search->entries.items[i];
        found = is_candidate(entry) && !kg_search_is_reserved(search, entry->name) &&
                is_sign_of_logic(search, entry->name, &text);
    }
    if (found)
        kg_search_claim(search, ".");
    kg_buffer_free(&text);
}

static bool is_surely_logic(const struct kg_buffer *text)
{
    struct kg_buffer start = { text->data, .length = MIN(text->length, KG_LOGIC_RECOGNISED_BYTES) };
    return kg_logic_recognition_look(&start) == KG_LOOKS_LIKE_LOGIC;
}

const struct kg_streamed_files kg_logic_streamed_files = { suffix, is_surely_logic,
                                                           KG_LOGIC_SIDECAR_SUFFIX };

/* Upstream leaves such a folder out of the build. */
static bool is_experimental(const char *path)
{
    return kg_path_has_component(path, "Experimental");
}

/* The build looks for the pattern, with .yaml added, below every folder of the tree. */
static bool passes_filter(const struct kg_logic_run *run, const char *path, struct kg_arena *arena)
{
    if (!run->filter)
        return true;
    char *stem = kg_arena_strndup(arena, path, (size_t)(strrchr(path, '.') - path));
    int flags = strstr(run->filter, "**") ? 0 : FNM_PATHNAME;
    for (const char *rest = stem; rest; rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL) {
        if (fnmatch(run->filter, rest, flags) == 0)
            return true;
    }
    return false;
}

static void note_overlay(struct kg_logic_run *run, const struct kg_entry *entry)
{
    struct kg_arena *arena = run->check->arena;

    if (run->overlay) {
        run->overlay_has_files |= is_candidate(entry) && kg_path_below(run->overlay, entry->name);
    } else if (entry->kind == KG_FOLDER && !entry->is_link &&
               strcmp(kg_path_name(entry->name), KG_LOGIC_OVERLAY_NAME) == 0) {
        struct kg_texts folders = kg_logic_folders_of(
            &run->outer_folders, kg_arena_printf(arena, "%s/", entry->name), arena);
        run->overlay = kg_logic_folders_in_overlay(&folders) ? entry->name : NULL;
    }
}

static bool is_passed_over(const struct kg_logic_run *run, const char *path)
{
    return run->check->task->detected && kg_path_has_component(path, ".git");
}

static void add_entry(struct kg_logic_run *run, const struct kg_entry *entry,
                      const struct kg_map *streamed)
{
    struct kg_check *check = run->check;

    if (is_passed_over(run, entry->name))
        return;
    if (entry->failure && !is_experimental(entry->name)) {
        kg_check_report(check, &kg_input_rules[KG_INPUT_UNREADABLE],
                        &(struct kg_where){ .path = entry->name }, "%s", entry->failure);
        /* Any file may have had a sibling in the folder that could not be listed. */
        kg_check_skipped(check, &kg_logic_rules[KG_LOGIC_SIBLING_DEVICE_NAMES], NULL, NULL);
    }
    note_overlay(run, entry);
    if ((is_candidate(entry) || is_misnamed(entry)) && !kg_map_get(streamed, entry->name) &&
        passes_filter(run, entry->name, check->arena))
        KG_PUSH(
            check->arena, &run->files,
            (struct kg_logic_file){ entry->name, entry->name, .is_misnamed = is_misnamed(entry) });
}

static int by_path(const void *left, const void *right)
{
    return strcmp(((const struct kg_logic_file *)left)->path,
                  ((const struct kg_logic_file *)right)->path);
}

enum kg_result kg_logic_selection_list(struct kg_logic_run *run, struct kg_error *err)
{
    struct kg_check *check = run->check;
    enum kg_kind kind = kg_tree_kind(&check->target, ".");
    const char *name = kg_tree_name(&check->target);
    struct kg_entries entries;
    struct kg_map streamed = { 0 };

    if (kind == KG_ABSENT)
        return kg_error_set(err, "the target does not exist");
    if (kind != KG_FOLDER) {
        if (!kg_text_ends_with(name, suffix))
            return kg_error_set(err, "the target is neither a folder nor a %s file", suffix);
        if (passes_filter(run, name, check->arena))
            KG_PUSH(check->arena, &run->files, (struct kg_logic_file){ .path = name, .name = "." });
        return KG_OK;
    }
    if (kg_check_walk(check, check->arena, &entries, err) != KG_OK)
        return kg_error_set(err, "the target cannot be listed: %s", err->message);
    kg_logic_links_enter(run, &entries);
    for (size_t i = 0; i < run->files.count; i++)
        kg_map_add(&streamed, check->arena, run->files.items[i].path);
    for (size_t i = 0; i < entries.count; i++)
        add_entry(run, &entries.items[i], &streamed);
    KG_SORT(&run->files, by_path);
    return KG_OK;
}

struct batch {
    struct kg_logic_run *run;
    kg_logic_file_fn *fn;
    KG_VECTOR(struct kg_logic_file *) files;
    bool takes_unclear; /* these files' places have shown that they are logic */
};

static void check_misnamed(const struct kg_logic_run *run, struct kg_logic_file *file,
                           struct kg_scratch *scratch)
{
    file->look = KG_LOOKS_LIKE_OTHER;
    if (!run->fix && !is_experimental(file->path) &&
        kg_logic_recognition_look_at(&run->check->target, file->name, &scratch->file) ==
            KG_LOOKS_LIKE_LOGIC &&
        kg_logic_architectures_select(run, file, scratch))
        kg_check_report(run->check, &kg_logic_rules[KG_LOGIC_YML_SUFFIX],
                        &(struct kg_where){ .path = file->path },
                        "the file holds logic, but the build reads only names that end in %s",
                        suffix);
}

static void process_file(const struct batch *batch, struct kg_logic_file *file,
                         struct kg_scratch *scratch)
{
    const struct kg_logic_run *run = batch->run;
    struct kg_error err;

    if (file->is_misnamed) {
        check_misnamed(run, file, scratch);
        return;
    }
    if (!kg_logic_architectures_select(run, file, scratch))
        return;
    if (is_experimental(file->path)) {
        file->counts.experimental_skips = 1;
        return;
    }
    enum kg_result result = file->is_streamed
                                ? KG_OK
                                : kg_tree_read(&run->check->target, file->name,
                                               KG_MAX_DOCUMENT_BYTES, &scratch->file, &err);
    /* A file that exists and cannot be read may be anything, so it is reported. */
    if (run->check->task->detected && !batch->takes_unclear && result != KG_FAILED)
        file->look = result == KG_OK ? kg_logic_recognition_look(&scratch->file) : KG_LOOKS_UNCLEAR;
    bool is_logic = file->look == KG_LOOKS_LIKE_LOGIC || batch->takes_unclear;
    file->counts = (struct kg_logic_counts){ .files = is_logic, .other_yaml = !is_logic };
    if (is_logic && result == KG_OK)
        batch->fn(run, file, scratch);
    else if (is_logic)
        kg_check_report_input(run->check, KG_INPUT_UNREADABLE, file->path, &err);
}

static void process_listed_file(void *context, size_t index, struct kg_scratch *scratch)
{
    const struct batch *batch = context;
    process_file(batch, batch->files.items[index], scratch);
}

struct streamed_batch {
    struct batch batch;
    pthread_mutex_t lock; /* guards the run's files and its arena */
};

static void process_streamed_file(void *context, const char *path, struct kg_scratch *scratch)
{
    struct streamed_batch *streamed = context;
    struct kg_logic_run *run = streamed->batch.run;
    struct kg_logic_file file = { path, path, .is_streamed = true };

    if (is_passed_over(run, path) || !passes_filter(run, path, &scratch->arena))
        return;
    process_file(&streamed->batch, &file, scratch);
    pthread_mutex_lock(&streamed->lock);
    file.path = file.name = kg_arena_strdup(run->check->arena, path);
    KG_PUSH(run->check->arena, &run->files, file);
    pthread_mutex_unlock(&streamed->lock);
}

enum kg_result kg_logic_selection_take_streamed(struct kg_logic_run *run, kg_logic_file_fn *fn,
                                                struct kg_error *err)
{
    struct streamed_batch streamed = { { .run = run, .fn = fn }, PTHREAD_MUTEX_INITIALIZER };
    return kg_stream_take_files(run->check, process_streamed_file, &streamed, err);
}

/* The innermost folder that holds every file that is surely logic, or NULL if there is none. */
static const char *top_of_logic(const struct kg_logic_run *run)
{
    struct kg_arena *arena = run->check->arena;
    const char *top = NULL;

    for (size_t i = 0; i < run->files.count; i++) {
        const struct kg_logic_file *file = &run->files.items[i];
        if (!file->counts.files)
            continue;
        top = top ? top : kg_path_folder(arena, file->path);
        while (!kg_path_below(top, file->path))
            top = kg_path_folder(arena, top);
    }
    return top;
}

/* Folders such as .github hold a repository's own settings. */
static bool lies_among_logic(const struct kg_logic_run *run, const char *top,
                             const struct kg_logic_file *file)
{
    const char *path = file->path;
    struct kg_texts folders = kg_logic_folders_of(&run->outer_folders, path, run->check->arena);
    const char *below = top ? kg_path_below(top, path) : NULL;

    bool is_named_so = kg_logic_recognition_is_named_so(path);

    /* Tuning configurations are named like logic too, but they lie elsewhere. */
    if (file->look == KG_LOOKS_LIKE_OTHER)
        return is_named_so && !file->is_misnamed &&
               (kg_logic_folders_are_of_logic(&folders) || (below && !strchr(below, '/')));
    return is_named_so || kg_logic_folders_are_of_logic(&folders) ||
           (below && *below != '.' && !strstr(below, "/."));
}

static void process_unclear_files(struct batch *batch)
{
    struct kg_logic_run *run = batch->run;
    const char *top = top_of_logic(run);

    batch->files.count = 0;
    batch->takes_unclear = true;
    for (struct kg_logic_file *file = run->files.items; file < run->files.items + run->files.count;
         file++) {
        if (file->look != KG_LOOKS_LIKE_LOGIC && lies_among_logic(run, top, file))
            KG_PUSH(run->check->arena, &batch->files, file);
    }
    if (batch->files.count)
        kg_check_for_each(run->check, batch->files.count, process_listed_file, batch);
}

static enum kg_result require_some(const struct kg_logic_run *run, struct kg_error *err)
{
    size_t listed = 0;

    for (size_t i = 0; i < run->files.count; i++) {
        const struct kg_logic_file *file = &run->files.items[i];
        if (file->counts.files || file->counts.experimental_skips)
            return KG_OK;
        listed += !file->is_misnamed;
    }
    if (listed == 0 || run->architectures.count == 0)
        return kg_error_set(err, "no %s file %s", suffix,
                            run->filter ? "of the target matches logic-filter"
                                        : "was found in the target");
    return kg_error_set(err, "no file of the %zu found is for the architecture %s", listed,
                        kg_text_join(run->check->arena, &run->architectures, ";"));
}

enum kg_result kg_logic_selection_for_each(struct kg_logic_run *run, kg_logic_file_fn *fn,
                                           struct kg_error *err)
{
    struct batch batch = { .run = run, .fn = fn };

    for (size_t i = 0; i < run->files.count; i++) {
        if (!run->files.items[i].is_streamed)
            KG_PUSH(run->check->arena, &batch.files, &run->files.items[i]);
    }
    kg_check_for_each(run->check, batch.files.count, process_listed_file, &batch);
    if (run->check->task->detected)
        process_unclear_files(&batch);
    return kg_logic_architectures_check(run, err) == KG_OK ? require_some(run, err) : KG_FAILED;
}
