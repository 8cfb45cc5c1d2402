/* Which files of a tree hold benchmark results. */
#include "validators/checkers/benchmark_noise/private.h"

#include <string.h>
#include <strings.h>

#include "validators/base/path.h"
#include "validators/engine/run/search.h"

enum { LEFT_OUT_SHOWN = 3 };

bool kg_noise_is_json_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && strcasecmp(extension, ".json") == 0;
}

/* A dangling link counts, because it stands for a file that should be there. */
static bool is_json_file(const struct kg_entry *entry)
{
    return (entry->kind == KG_FILE || entry->kind == KG_ABSENT) &&
           kg_noise_is_json_name(entry->name);
}

/* Manuals and sources may quote a tool's output, and they are most of a tree. */
static bool is_source_or_manual(const char *name)
{
    static const char *const extensions[] = { ".md",  ".rst", ".html", ".ipynb", ".py",   ".sh",
                                              ".c",   ".cpp", ".cu",   ".hip",   ".h",    ".hpp",
                                              ".inc", ".s",   ".yaml", ".yml",   ".cmake" };

    for (size_t i = 0; i < KG_COUNT(extensions); i++) {
        if (kg_text_ends_with(name, extensions[i]))
            return true;
    }
    return false;
}

static enum kg_noise_detection detect_in_folder(const struct kg_tree *folder,
                                                const struct kg_entry *entry,
                                                struct kg_scratch *scratch)
{
    if (is_json_file(entry))
        return kg_noise_detect(folder, entry->name, entry->name, scratch, NULL);
    return entry->kind == KG_FILE && !is_source_or_manual(entry->name) &&
                   kg_noise_detect_log(folder, entry->name, scratch)
               ? KG_NOISE_RESULTS
               : KG_NOISE_UNRELATED;
}

static void free_scratch(struct kg_scratch *scratch)
{
    kg_buffer_free(&scratch->file);
    kg_arena_free(&scratch->arena);
}

static bool is_result_file(const struct kg_tree *top, struct kg_scratch *scratch)
{
    const char *name = kg_tree_name(top);

    if (kg_tree_kind(top, ".") != KG_FILE)
        return false;
    enum kg_noise_detection detection = kg_noise_detect(top, ".", name, scratch, NULL);
    return detection == KG_NOISE_RESULTS ||
           (detection == KG_NOISE_EMPTY && kg_noise_is_json_name(name));
}

/* Each folder of results is a target, unless `recursive` makes one of them all. */
void kg_noise_find(struct kg_search *search)
{
    bool recursive = kg_text_equal(kg_settings_value(search->settings, "recursive"), "true");
    struct kg_scratch scratch = { 0 };
    struct kg_texts with_empty_files = { 0 };
    struct kg_map claimed = { 0 };

    if (is_result_file(search->top, &scratch))
        kg_search_claim(search, ".");
    for (size_t i = 0; i < search->entries.count; i++) {
        const struct kg_entry *entry = &search->entries.items[i];
        if (entry->kind == KG_FOLDER || kg_search_is_reserved(search, entry->name))
            continue;
        const char *folder = recursive ? "." : kg_path_folder(search->arena, entry->name);
        if (kg_map_get(&claimed, folder))
            continue;
        enum kg_noise_detection detection = detect_in_folder(search->top, entry, &scratch);
        if (detection == KG_NOISE_EMPTY)
            KG_PUSH(search->arena, &with_empty_files, folder);
        if (detection == KG_NOISE_RESULTS && kg_map_add(&claimed, search->arena, folder))
            kg_search_claim(search, folder);
    }
    for (size_t i = 0; claimed.count && i < with_empty_files.count; i++)
        kg_search_claim(search, with_empty_files.items[i]);
    free_scratch(&scratch);
}

/* Upstream's script takes the folder's files that end in .json, in that letter case. */
static bool is_taken(const struct kg_check *check, const struct kg_entry *entry,
                     struct kg_scratch *scratch)
{
    if (entry->failure ||
        (is_json_file(entry) && (check->task->detected || kg_text_ends_with(entry->name, ".json"))))
        return true;
    return entry->kind == KG_FILE && !(check->task->detected && is_source_or_manual(entry->name)) &&
           kg_noise_detect_log(&check->target, entry->name, scratch);
}

/* Gives the result files below the target that are not among those taken. */
static struct kg_texts list_left_out(struct kg_check *check, const struct kg_map *taken,
                                     struct kg_scratch *scratch)
{
    struct kg_texts left = { 0 };
    struct kg_entries all = { 0 };
    struct kg_error unused;

    kg_tree_walk(&check->target, check->arena, &all, &unused);
    for (size_t i = 0; i < all.count; i++) {
        const struct kg_entry *entry = &all.items[i];
        if (!kg_map_get(taken, entry->name) && !kg_path_has_component(entry->name, ".git") &&
            detect_in_folder(&check->target, entry, scratch) == KG_NOISE_RESULTS)
            KG_PUSH(check->arena, &left, entry->name);
    }
    return left;
}

/* The warning stands on a file that is checked, so that a later run can fix it. */
static void report_left_out(struct kg_check *check, const struct kg_entries *files,
                            struct kg_texts left)
{
    size_t count = left.count;

    left.count = count < LEFT_OUT_SHOWN ? count : LEFT_OUT_SHOWN;
    kg_check_report(check, &kg_noise_rules[KG_NOISE_LEFT_OUT],
                    &(struct kg_where){ .path = files->items[0].name },
                    "%zu result file%s beside or below this one went unchecked: %s%s", count,
                    kg_text_plural(count), kg_text_join(check->arena, &left, ", "),
                    count > left.count ? ", ..." : "");
}

enum kg_result kg_noise_select(struct kg_check *check, bool recursive, struct kg_entries *files,
                               struct kg_error *err)
{
    struct kg_scratch scratch = { 0 };
    struct kg_map taken = { 0 };
    struct kg_entries all;

    if ((recursive ? kg_tree_walk(&check->target, check->arena, &all, err)
                   : kg_tree_list(&check->target, ".", check->arena, &all, err)) != KG_OK)
        return KG_FAILED;
    for (size_t i = 0; i < all.count; i++) {
        if (is_taken(check, &all.items[i], &scratch)) {
            KG_PUSH(check->arena, files, all.items[i]);
            kg_map_add(&taken, check->arena, all.items[i].name);
        }
    }
    /* Under `auto`, each other folder is a part of its own. */
    struct kg_texts left = check->task->detected || files->count == all.count
                               ? (struct kg_texts){ 0 }
                               : list_left_out(check, &taken, &scratch);
    free_scratch(&scratch);
    if (files->count == 0)
        return kg_error_set(err, "the folder has no .json file, and no output of %s%s",
                            kg_noise_rocm.title,
                            recursive ? "" : "; the recursive option looks in its folders too");
    if (left.count)
        report_left_out(check, files, left);
    return KG_OK;
}
