#include "validators/checkers/tensile_logic/repair.h"

#include <inttypes.h>

#include "validators/checkers/tensile_logic/document/lines.h"
#include "validators/checkers/tensile_logic/document/structure.h"
#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/checkers/tensile_logic/file/value_types.h"
#include "validators/engine/run/fix.h"
#include "validators/formats/equality.h"

/* Up to here, every whole number is exact as a float too. */
#define MAX_EXACT (INT64_C(1) << 53)

struct edit {
    size_t offset, length;
    const char *text;
};

struct repair {
    const struct kg_logic_run *run;
    const struct kg_logic_file *file;
    struct kg_arena *arena;
    const struct kg_buffer *text;
    KG_VECTOR(struct kg_logic_mistyped) wrong;
    KG_VECTOR(struct edit) edits;
    bool *watched; /* by slot: none at first, then those of the wrong values */
    size_t left;   /* the wrong values that no edit mends */

    /* These follow the text for values that libyaml has read, which have only a position. */
    struct kg_logic_span rest, in_line;
    uint32_t line, column;
};

static void add_wrong(void *context, struct kg_logic_mistyped mistyped)
{
    struct repair *repair = context;
    KG_PUSH(repair->arena, &repair->wrong, mistyped);
}

static int by_position(const void *left, const void *right)
{
    const struct kg_node *a = ((const struct kg_logic_mistyped *)left)->value;
    const struct kg_node *b = ((const struct kg_logic_mistyped *)right)->value;

    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

/* The same number in the key's type, or NULL if there is none. */
static const char *respell(struct kg_logic_mistyped mistyped, struct kg_arena *arena)
{
    int64_t number;

    if (!kg_logic_value_whole(mistyped.value, &number) || number > MAX_EXACT || number < -MAX_EXACT)
        return NULL;
    if (mistyped.key->type == KG_BOOL)
        return number == 0 ? "false" : number == 1 ? "true" : NULL;
    if (number == 0 || number == 1)
        return mistyped.key->type == KG_INT ? (number ? "1" : "0") : (number ? "1.0" : "0.0");
    return kg_arena_printf(arena, "%" PRId64 "%s", number,
                           mistyped.key->type == KG_INT ? "" : ".0");
}

/* Where the scalar's own text stands, or NULL for an alias or one with an anchor or a tag. Calls
 * must come in the order of the file. */
static const char *locate(struct repair *repair, const struct kg_node *value)
{
    struct kg_logic_span *line = &repair->in_line;

    if (value->tag == KG_UNTYPED)
        return value->text;
    for (; repair->line < value->line; repair->line++, repair->column = 1)
        kg_logic_lines_next(&repair->rest, line);
    for (; repair->column < value->column && line->at < line->end; repair->column++) {
        do
            line->at++;
        while (line->at < line->end && (*line->at & 0xc0) == 0x80);
    }
    bool matches = (size_t)(line->end - line->at) >= value->size &&
                   memcmp(line->at, value->text, value->size) == 0;
    return matches ? line->at : NULL;
}

static void leave(struct repair *repair, struct kg_logic_mistyped mistyped, const char *why)
{
    const struct kg_node *value = mistyped.value;

    kg_check_report(repair->run->check, &kg_logic_rules[KG_LOGIC_VALUE_TYPE],
                    &(struct kg_where){ repair->file->path, value->line, value->column,
                                        .subject = mistyped.key->name },
                    "%s is %s%s; expected %s", mistyped.key->name,
                    kg_node_describe(repair->arena, value), why,
                    kg_logic_value_types_expectation(mistyped, repair->arena));
}

static void plan_edits(struct repair *repair)
{
    bool is_mended = false;

    KG_SORT(&repair->wrong, by_position);
    repair->rest =
        (struct kg_logic_span){ repair->text->data, repair->text->data + repair->text->length };
    kg_logic_lines_take(&repair->rest, "\xef\xbb\xbf");
    for (size_t i = 0; i < repair->wrong.count; i++) {
        struct kg_logic_mistyped *wrong = &repair->wrong.items[i];
        /* A merge or an alias of a mapping gives one written value to several solutions. */
        if (i == 0 || by_position(wrong - 1, wrong) != 0) {
            const char *text = respell(*wrong, repair->arena);
            const char *at = text ? locate(repair, wrong->value) : NULL;
            is_mended = at;
            if (at)
                KG_PUSH(
                    repair->arena, &repair->edits,
                    (struct edit){ (size_t)(at - repair->text->data), wrong->value->size, text });
            else
                leave(repair, *wrong, text ? ", through an alias, an anchor or a tag" : "");
        }
        repair->left += !is_mended;
    }
}

static void apply_edits(const struct repair *repair, struct kg_buffer *out)
{
    const struct kg_buffer *text = repair->text;
    size_t done = 0;

    /* Values grow by a few bytes, so this is nearly always all the room that is needed. */
    kg_buffer_reserve(out, text->length + repair->edits.count * strlen("false") + KG_READ_PADDING);
    for (const struct edit *edit = repair->edits.items;
         edit < repair->edits.items + repair->edits.count; edit++) {
        kg_buffer_append(out, text->data + done, edit->offset - done);
        kg_buffer_puts(out, edit->text);
        done = edit->offset + edit->length;
    }
    kg_buffer_append(out, text->data + done, text->length - done);
    memset(kg_buffer_reserve(out, KG_READ_PADDING), 0, KG_READ_PADDING);
}

static bool is_same_text(const struct kg_node *a, const struct kg_node *b)
{
    return a->tag == b->tag && a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

static bool is_same(const struct kg_node *a, const struct kg_node *b)
{
    if (!a || !b || kg_node_is_collection(a) != kg_node_is_collection(b))
        return a == b;
    if (!kg_node_is_collection(a))
        return is_same_text(a, b) || kg_equality_holds(a, b, KG_AS_PYTHON);
    bool same = a->tag == b->tag && a->size == b->size;
    for (size_t i = 0; same && i < kg_node_child_count(a); i++)
        same = is_same(&a->items[i], &b->items[i]);
    return same;
}

/* Both have their settings by rising slot, and the mended one may have more. */
static bool has_same_values(const struct kg_logic_entry *old, const struct kg_logic_entry *mended)
{
    size_t same = 0;

    for (size_t i = 0; i < mended->count && same < old->count; i++)
        same += mended->settings[i].slot == old->settings[same].slot &&
                is_same(&mended->settings[i].value, &old->settings[same].value);
    return same == old->count && mended->line == old->line;
}

static void count_wrong(void *context, struct kg_logic_mistyped mistyped)
{
    (void)mistyped;
    ++*(size_t *)context;
}

/* Whether only the values that were left are still mistyped, and the others equal what they were.
 * Each edit has then met its own value, so none has changed another. */
static bool reads_as_planned(const struct repair *repair, const struct kg_logic_document *old,
                             const struct kg_buffer *text)
{
    struct kg_logic_document mended;
    struct kg_error unused;
    size_t wrong = 0;

    for (size_t i = 0; i < repair->wrong.count; i++)
        repair->watched[repair->wrong.items[i].key->slot] = true;
    if (kg_logic_document_load_mistyped(text, repair->run->tables, repair->watched, repair->arena,
                                        &mended, &unused) != KG_OK)
        return false;
    kg_logic_value_types_find(&mended, repair->run->tables, repair->arena, count_wrong, &wrong);
    bool same = wrong == repair->left && mended.solutions.count == old->solutions.count &&
                is_same(mended.root, old->root);
    for (size_t i = 0; same && i < old->solutions.count; i++)
        same = has_same_values(&old->solutions.items[i], &mended.solutions.items[i]);
    return same;
}

static void replace(const struct repair *repair, const struct kg_logic_document *document,
                    struct kg_buffer *text)
{
    const struct kg_logic_run *run = repair->run;

    apply_edits(repair, text);
    if (reads_as_planned(repair, document, text))
        kg_fix_replace(run->fix, repair->file->name, repair->text, text, repair->edits.count);
    else
        kg_check_report(run->check, &kg_logic_rules[KG_LOGIC_VALUE_TYPE],
                        &(struct kg_where){ .path = repair->file->path },
                        "the file would not read the same with its %zu values mended",
                        repair->edits.count);
}

void kg_logic_repair_file(const struct kg_logic_run *run, struct kg_logic_file *file,
                          struct kg_scratch *scratch)
{
    struct repair repair = { run, file, &scratch->arena, .text = &scratch->file };
    struct kg_logic_document document;
    struct kg_error err;

    repair.watched = kg_arena_alloc(repair.arena, run->tables->keys.count, sizeof(bool));
    if (kg_logic_document_load_mistyped(repair.text, run->tables, repair.watched, repair.arena,
                                        &document, &err) != KG_OK) {
        kg_check_report_input(run->check, KG_INPUT_INVALID_YAML, file->path, &err);
        return;
    }
    struct kg_logic_fault fault = kg_logic_structure_check_form(&document, repair.arena);
    if (fault.message)
        kg_check_report(run->check, &kg_logic_rules[fault.rule],
                        &(struct kg_where){ file->path, .line = fault.line }, "%s", fault.message);
    if (fault.message || document.is_rocblas)
        return;
    kg_logic_value_types_find(&document, run->tables, repair.arena, add_wrong, &repair);
    plan_edits(&repair);
    if (repair.edits.count)
        replace(&repair, &document, &scratch->rewritten);
}
