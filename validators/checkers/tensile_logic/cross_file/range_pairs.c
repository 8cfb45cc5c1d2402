#include "validators/checkers/tensile_logic/cross_file/cross_file.h"

#include <stdlib.h>

#include "validators/base/path.h"
#include "validators/formats/equality.h"
#include "validators/formats/number.h"

/* file->range_facts holds these side by side. Each is followed by its name and its value as a
 * message shows it, both with their NUL, and by bytes that are the same for equal values. */
struct stored_fact {
    uint32_t line, key_length;
};

struct fact {
    const char *name, *shown, *key;
    struct stored_fact stored;
};

static int by_path(const void *path, const void *file)
{
    return strcmp(path, ((const struct kg_logic_file *)file)->path);
}

static bool lies_in(const struct kg_logic_file *file, const char *folder, struct kg_arena *arena)
{
    return strstr(file->path, folder) &&
           strcmp(kg_path_name(kg_path_folder(arena, file->path)), folder) == 0;
}

/* NULL unless the file is the Range file of a pair. */
static struct kg_logic_file *partner_of(const struct kg_logic_run *run,
                                        const struct kg_logic_file *file)
{
    struct kg_arena *arena = run->check->arena;

    if (!lies_in(file, "Range", arena))
        return NULL;
    const char *above = kg_path_folder(arena, kg_path_folder(arena, file->path));
    const char *path =
        kg_path_join(arena, kg_path_join(arena, above, "Equality"), kg_path_name(file->path));
    return bsearch(path, run->files.items, run->files.count, sizeof *file, by_path);
}

void kg_logic_range_pairs_find(struct kg_logic_run *run)
{
    for (struct kg_logic_file *file = run->files.items; file < run->files.items + run->files.count;
         file++) {
        struct kg_logic_file *partner = partner_of(run, file);
        if (partner)
            file->is_of_range_pair = partner->is_of_range_pair = true;
    }
}

static void add_fact(const struct kg_logic_context *ctx, const char *prefix, const char *name,
                     const struct kg_node *value)
{
    struct kg_buffer *facts = &ctx->file->range_facts;
    const char *shown = kg_node_describe(ctx->arena, value);
    struct stored_fact stored = { .line = value ? value->line : 0 };
    size_t start = facts->length;

    kg_buffer_append(facts, &stored, sizeof stored);
    kg_buffer_puts(facts, prefix);
    kg_buffer_append(facts, name, strlen(name) + 1);
    kg_buffer_append(facts, shown, strlen(shown) + 1);
    size_t key_start = facts->length;
    kg_equality_key(facts, value, KG_AS_PYTHON);
    stored.key_length = (uint32_t)(facts->length - key_start);
    memcpy(facts->data + start, &stored, sizeof stored);
}

/* Reads the fact at *at, and moves that past it. */
static struct fact next_fact(const char **at)
{
    struct fact fact = { .name = *at + sizeof fact.stored };

    memcpy(&fact.stored, *at, sizeof fact.stored);
    fact.shown = fact.name + strlen(fact.name) + 1;
    fact.key = fact.shown + strlen(fact.shown) + 1;
    *at = fact.key + fact.stored.key_length;
    return fact;
}

/* The partner of a streamed file may come later in the archive. */
static bool may_be_of_pair(const struct kg_logic_file *file, struct kg_arena *arena)
{
    return file->is_of_range_pair || (file->is_streamed && (lies_in(file, "Range", arena) ||
                                                            lies_in(file, "Equality", arena)));
}

void kg_logic_range_pairs_note(const struct kg_logic_context *ctx)
{
    static const char usual[] = "DeviceEfficiency";
    static const struct kg_node usual_metric = { .text = usual,
                                                 .size = sizeof usual - 1,
                                                 .tag = KG_STRING };
    const struct kg_logic_document *document = &ctx->document;
    const struct kg_node *problem = document->problem_type;
    struct kg_map seen = { 0 };

    if (!may_be_of_pair(ctx->file, ctx->arena))
        return;
    add_fact(ctx, "the ", "schedule", document->schedule);
    add_fact(ctx, "the ", "architecture", document->architecture);
    add_fact(ctx, "the ", "CU count", document->cu_count);
    add_fact(ctx, "the ", "device list", document->device_names);
    add_fact(ctx, "the ", "metric",
             kg_node_truthy(document->metric) ? document->metric : &usual_metric);
    /* Of a key that is written twice, the last counts. */
    for (size_t i = kg_node_is_map(problem) ? problem->size : 0; i-- > 0;) {
        const char *key = kg_node_string(ctx->arena, &problem->members[i].key);
        if (key && kg_map_add(&seen, ctx->arena, key))
            add_fact(ctx, "the problem type's ", key, &problem->members[i].value);
    }
}

/* Upstream fills in each problem type's defaults, which are not known here. So a key that only one
 * of the files has is not compared. */
static void compare(struct kg_check *check, const struct kg_logic_file *range,
                    const struct kg_logic_file *equality)
{
    const struct kg_buffer *ours = &range->range_facts, *theirs = &equality->range_facts;
    struct kg_where where = { .path = range->path };
    struct kg_texts differences = { 0 };
    struct kg_arena arena = { 0 };
    struct kg_map by_name = { 0 };

    for (const char *at = theirs->data; at < theirs->data + theirs->length;) {
        struct fact fact = next_fact(&at);
        kg_map_put(&by_name, &arena, fact.name, kg_arena_copy(&arena, &fact, sizeof fact));
    }
    for (const char *at = ours->data; at < ours->data + ours->length;) {
        struct fact here = next_fact(&at);
        const struct fact *there = kg_map_get(&by_name, here.name);
        if (!there || (here.stored.key_length == there->stored.key_length &&
                       memcmp(here.key, there->key, here.stored.key_length) == 0))
            continue;
        if (where.count++ == 0)
            where.line = here.stored.line;
        KG_PUSH(&arena, &differences,
                kg_arena_printf(&arena, "%s is %s here and %s there", here.name, here.shown,
                                there->shown));
    }
    if (differences.count)
        kg_check_report(check, &kg_logic_rules[KG_LOGIC_RANGE_SIBLING], &where,
                        "the file differs from %s: %s", equality->path,
                        kg_text_join(&arena, &differences, "; "));
    kg_arena_free(&arena);
}

void kg_logic_range_pairs_compare(const struct kg_logic_run *run)
{
    for (const struct kg_logic_file *file = run->files.items;
         file < run->files.items + run->files.count; file++) {
        const struct kg_logic_file *partner = partner_of(run, file);
        if (partner && file->range_facts.length && partner->range_facts.length)
            compare(run->check, file, partner);
        else if (partner)
            kg_check_skipped(run->check, &kg_logic_rules[KG_LOGIC_RANGE_SIBLING], file->path, NULL);
    }
}
