/* Goes through the changed files, one pair at a time, and gives `changes` and the findings. */
#include "validators/checkers/tensile_logic/diff/private.h"

#include "validators/checkers/tensile_logic/document/problem.h"
#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/engine/compare/inventory.h"
#include "validators/engine/model/totals.h"

enum { DIFFERENCES_IN_A_MESSAGE = 4 };

struct diff {
    struct kg_changes *changes;
    const struct kg_logic_side *old, *new;
    struct kg_scratch old_scratch, new_scratch;
    size_t counts[KG_ROW_CHANGES], listed[KG_ROW_CHANGES];
    size_t rewritten; /* files that differ only in what a diff does not show */
    json_t *files;
};

/* "bf16 TN with bias, on gfx942 with 80 CUs" */
static const char *problem_in_words(const struct kg_logic_document *document,
                                    const struct kg_logic_tables *tables, struct kg_arena *arena)
{
    const char *features = kg_logic_problem_features_in_words(document->problem_type, arena);
    struct kg_buffer text = { 0 };

    kg_buffer_puts(&text, kg_logic_problem_types_in_words(tables, document->problem_type, arena));
    if (*features)
        kg_buffer_printf(&text, " with %s,", features);
    kg_buffer_printf(&text, " on %s", kg_logic_value_describe(document->architecture, arena));
    if (kg_node_truthy(document->cu_count))
        kg_buffer_printf(&text, " with %s CUs", kg_logic_value_describe(document->cu_count, arena));
    return kg_buffer_finish(&text, arena);
}

static void note_header_changes(struct diff *diff, const json_t *file, const char *part)
{
    const json_t *list = json_object_get(file, part);

    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *change = json_array_get(list, i);
        const char *key = kg_logic_words_text(change, "key");
        kg_change_place(
            diff->changes,
            kg_change_note(diff->changes, &kg_logic_change_rules[KG_LOGIC_CHANGED_HEADER], key,
                           "%s was %s and is now %s", key, kg_logic_words_text(change, "before"),
                           kg_logic_words_new_value(change)),
            kg_logic_words_text(file, "path"), (uint32_t)kg_logic_words_count(change, "line"));
    }
}

static struct kg_finding *note_row(struct diff *diff, const json_t *file, const json_t *row,
                                   enum kg_logic_row_change change)
{
    struct kg_arena *arena = &diff->new_scratch.arena;
    const char *size = kg_logic_words_size(row, arena),
               *problem = kg_logic_words_text(file, "problem");

    if (change == KG_ROW_REMOVED)
        return kg_change_note(diff->changes, &kg_logic_change_rules[KG_LOGIC_DROPPED_SIZE], size,
                              "%s is no longer in the table of %s", size, problem);
    return kg_change_note(diff->changes, &kg_logic_change_rules[KG_LOGIC_SLOWER_SIZE], size,
                          "%s of %s falls from %s to %s (%.1f%%), with %s", size, problem,
                          kg_logic_words_speed(row, "before", arena),
                          kg_logic_words_speed(row, "after", arena), kg_logic_words_gain(row),
                          kg_logic_words_differences(row, DIFFERENCES_IN_A_MESSAGE, arena));
}

/* A dropped row has no line in NEW, so its finding points at the table. The rows of a removed file
 * share one finding, as do those that are not listed. */
static void note_rows(struct diff *diff, const json_t *file, enum kg_logic_row_change change,
                      const struct kg_node *table)
{
    const char *path = kg_logic_words_text(file, "path");
    const json_t *rows = json_object_get(file, "rows");
    bool is_slower = change == KG_ROW_SLOWER,
         is_gone = strcmp(kg_logic_words_text(file, "change"), "removed") == 0;
    size_t left =
        kg_logic_words_count(json_object_get(file, "counts"), kg_logic_row_change_names[change]);
    uint32_t table_line = table ? table->line : 0;

    for (size_t i = 0; i < json_array_size(rows) && !is_gone; i++) {
        const json_t *row = json_array_get(rows, i);
        if (!kg_logic_words_row_is(row, change))
            continue;
        kg_change_place(diff->changes, note_row(diff, file, row, change), path,
                        is_slower ? (uint32_t)kg_logic_words_count(row, "line") : table_line);
        left--;
    }
    if (left == 0)
        return;
    struct kg_finding *finding = kg_change_note(
        diff->changes,
        &kg_logic_change_rules[is_slower ? KG_LOGIC_SLOWER_SIZE : KG_LOGIC_DROPPED_SIZE], "",
        "%zu %ssize%s of %s: %s", left, is_gone ? "" : "further ", kg_text_plural(left),
        kg_logic_words_text(file, "problem"),
        is_gone     ? "dropped with the file"
        : is_slower ? "slower"
                    : "dropped");
    kg_change_place(diff->changes, finding, path, table_line);
    if (finding)
        finding->count = (uint32_t)left;
}

/* A new object of the first `kinds` of change. */
static json_t *counts_json(const size_t *counts, enum kg_logic_row_change kinds)
{
    json_t *json = json_object();

    for (enum kg_logic_row_change change = 0; change < kinds; change++)
        json_object_set_new(json, kg_logic_row_change_names[change],
                            json_integer((json_int_t)counts[change]));
    return json;
}

/* Fills the file's item of `changes.files`, and returns whether it says anything. */
static bool compare_documents(struct diff *diff, const struct kg_logic_pair *pair, json_t *file)
{
    const struct kg_logic_document *old = &pair->old, *new = &pair->new;
    const char *problem = problem_in_words(new->root ? new : old, diff->new->tables, pair->arena);
    size_t counts[KG_ROW_CHANGES] = { 0 }, total = 0;
    json_t *rows = kg_logic_rows_compare(pair, counts, diff->listed);
    json_t *header = old->root && new->root ? kg_logic_header_changes(pair) : json_array();
    json_t *type = old->root && new->root ? kg_logic_problem_type_changes(pair) : json_array();
    /* Where there is no table, every solution is a candidate for every size. */
    json_t *kernels = old->rows.count || new->rows.count ? NULL : kg_logic_kernel_counts(pair);

    for (enum kg_logic_row_change change = 0; change < KG_ROW_CHANGES; change++) {
        diff->counts[change] += counts[change];
        total += counts[change];
    }
    json_object_update_new(file, json_pack("{so s{sI sI} so* so so so so}", "problem",
                                           kg_logic_side_text(pair, problem), "solutions", "before",
                                           (json_int_t)old->solutions.count, "after",
                                           (json_int_t) new->solutions.count, "kernels", kernels,
                                           "header", header, "problem_type", type, "counts",
                                           counts_json(counts, KG_ROW_CHANGES), "rows", rows));
    note_header_changes(diff, file, "header");
    note_header_changes(diff, file, "problem_type");
    note_rows(diff, file, KG_ROW_SLOWER, new->size_table);
    note_rows(diff, file, KG_ROW_REMOVED, new->size_table);
    return total || json_array_size(header) || json_array_size(type) ||
           kg_logic_words_count(kernels, "added") || kg_logic_words_count(kernels, "removed") ||
           old->solutions.count != new->solutions.count;
}

/* Either may be NULL. */
static void compare_files(struct diff *diff, const struct kg_logic_side_file *old,
                          const struct kg_logic_side_file *new)
{
    struct kg_logic_pair pair = { diff->old, diff->new, .arena = &diff->new_scratch.arena };
    bool is_edited = old && new &&strcmp(old->name, new->name) == 0;
    const char *change = is_edited ? "edited" : !old ? "added" : !new ? "removed" : "renamed";
    bool is_same = old && new && old->content == new->content;

    if (is_edited && is_same)
        return;
    kg_arena_reset(pair.arena);
    bool is_readable =
        is_same || ((!old || kg_logic_side_load(diff->old, old, &diff->old_scratch, &pair.old)) &&
                    (!new || kg_logic_side_load(diff->new, new, &diff->new_scratch, &pair.new)));
    json_t *file =
        json_pack("{so so ss sb}", "path", kg_logic_side_text(&pair, (new ? new : old)->path),
                  "old_path", kg_logic_side_text(&pair, old ? old->path : NULL), "change", change,
                  "readable", is_readable);
    if (!is_readable || (!is_same && compare_documents(diff, &pair, file)) || !is_edited)
        json_array_append(diff->files, file);
    else
        diff->rewritten++;
    json_decref(file);
}

static void compare_sides(struct kg_changes *changes, struct kg_logic_side *old,
                          struct kg_logic_side *new)
{
    struct diff diff = { changes, old, new, .files = json_array() };

    kg_logic_pairing_find(old, new);
    for (size_t i = 0; i < new->files.count; i++)
        compare_files(&diff, new->files.items[i].partner, &new->files.items[i]);
    for (size_t i = 0; i < old->files.count; i++) {
        if (!old->files.items[i].partner)
            compare_files(&diff, &old->files.items[i], NULL);
    }
    kg_totals_add(&changes->figures,
                  json_pack("{so sI}", "rows", counts_json(diff.counts, KG_ROW_UNMEASURED),
                            "rewritten_files", (json_int_t)diff.rewritten));
    json_object_set_new(changes->figures, "files", diff.files);
    kg_scratch_free(&diff.old_scratch);
    kg_scratch_free(&diff.new_scratch);
}

void kg_logic_diff_compare(struct kg_changes *changes, const struct kg_report *before,
                           const struct kg_report *after)
{
    struct kg_logic_side no_files = { 0 };

    kg_inventory_compare(changes, before, after);
    /* For any other report, the question is only whether a part has moved. */
    if (after->side && after == changes->report)
        compare_sides(changes, before->side ? before->side : &no_files, after->side);
}
