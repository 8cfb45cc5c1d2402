#include "validators/checkers/tensile_logic/private.h"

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

struct mending {
    const struct kg_logic_run *run;
    const struct kg_logic_file *file;
    struct kg_arena *arena;
    const struct kg_buffer *text;
    KG_VECTOR(struct kg_logic_mistyped) wrong;
    KG_VECTOR(struct edit) edits;
    size_t left; /* the wrong values that no edit mends */

    /* These follow the text for values that libyaml has read, which have only a position. */
    struct kg_logic_span rest, in_line;
    uint32_t line, column;
};

static void add_wrong(void *context, struct kg_logic_mistyped mistyped)
{
    struct mending *mending = context;
    KG_PUSH(mending->arena, &mending->wrong, mistyped);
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
static const char *locate(struct mending *mending, const struct kg_node *value)
{
    struct kg_logic_span *line = &mending->in_line;

    if (value->tag == KG_UNTYPED)
        return value->text;
    for (; mending->line < value->line; mending->line++, mending->column = 1)
        kg_logic_lines_next(&mending->rest, line);
    for (; mending->column < value->column && line->at < line->end; mending->column++) {
        do
            line->at++;
        while (line->at < line->end && (*line->at & 0xc0) == 0x80);
    }
    bool matches = (size_t)(line->end - line->at) >= value->size &&
                   memcmp(line->at, value->text, value->size) == 0;
    return matches ? line->at : NULL;
}

static void leave(struct mending *mending, struct kg_logic_mistyped mistyped, const char *why)
{
    const struct kg_node *value = mistyped.value;

    kg_check_report(mending->run->check, &kg_logic_rules[KG_LOGIC_VALUE_TYPE],
                    &(struct kg_where){ mending->file->path, value->line, value->column,
                                        .subject = mistyped.key->name },
                    "%s is %s%s; expected %s", mistyped.key->name,
                    kg_node_describe(mending->arena, value), why,
                    kg_logic_value_types_expectation(mistyped, mending->arena));
}

static void plan_edits(struct mending *mending)
{
    bool is_mended = false;

    KG_SORT(&mending->wrong, by_position);
    mending->rest =
        (struct kg_logic_span){ mending->text->data, mending->text->data + mending->text->length };
    kg_logic_lines_take(&mending->rest, "\xef\xbb\xbf");
    for (size_t i = 0; i < mending->wrong.count; i++) {
        struct kg_logic_mistyped *wrong = &mending->wrong.items[i];
        /* A merge or an alias of a mapping gives one written value to several solutions. */
        if (i == 0 || by_position(wrong - 1, wrong) != 0) {
            const char *text = respell(*wrong, mending->arena);
            const char *at = text ? locate(mending, wrong->value) : NULL;
            is_mended = at;
            if (at)
                KG_PUSH(
                    mending->arena, &mending->edits,
                    (struct edit){ (size_t)(at - mending->text->data), wrong->value->size, text });
            else
                leave(mending, *wrong, text ? ", through an alias, an anchor or a tag" : "");
        }
        mending->left += !is_mended;
    }
}

static void apply_edits(const struct mending *mending, struct kg_buffer *out)
{
    const struct kg_buffer *text = mending->text;
    size_t done = 0;

    for (const struct edit *edit = mending->edits.items;
         edit < mending->edits.items + mending->edits.count; edit++) {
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

static bool has_same_values(const struct kg_logic_entry *old, const struct kg_logic_entry *mended)
{
    bool same = mended->count == old->count && mended->line == old->line;

    for (size_t i = 0; same && i < old->count; i++)
        same = mended->settings[i].slot == old->settings[i].slot &&
               is_same(&mended->settings[i].value, &old->settings[i].value);
    return same;
}

static void count_wrong(void *context, struct kg_logic_mistyped mistyped)
{
    (void)mistyped;
    ++*(size_t *)context;
}

/* Whether only the values that were left are still mistyped, and the others equal what they were.
 * Each edit has then met its own value, so none has changed another. */
static bool reads_as_planned(const struct mending *mending, const struct kg_logic_document *old,
                             const struct kg_buffer *text)
{
    struct kg_logic_document mended;
    struct kg_error unused;
    size_t wrong = 0;

    if (kg_logic_document_load(text, mending->run->tables, mending->arena, &mended, &unused) !=
        KG_OK)
        return false;
    kg_logic_value_types_find(&mended, mending->run->tables, mending->arena, count_wrong, &wrong);
    bool same = wrong == mending->left && mended.solutions.count == old->solutions.count &&
                is_same(mended.root, old->root);
    for (size_t i = 0; same && i < old->solutions.count; i++)
        same = has_same_values(&old->solutions.items[i], &mended.solutions.items[i]);
    return same;
}

static void replace(const struct mending *mending, const struct kg_logic_document *document)
{
    const struct kg_logic_run *run = mending->run;
    struct kg_buffer text = { 0 };

    apply_edits(mending, &text);
    if (reads_as_planned(mending, document, &text))
        kg_fix_replace(run->fix, mending->file->name, mending->text, &text, mending->edits.count);
    else
        kg_check_report(run->check, &kg_logic_rules[KG_LOGIC_VALUE_TYPE],
                        &(struct kg_where){ .path = mending->file->path },
                        "the file would not read the same with its %zu values mended",
                        mending->edits.count);
    kg_buffer_free(&text);
}

void kg_logic_mend_file(const struct kg_logic_run *run, struct kg_logic_file *file,
                        struct kg_scratch *scratch)
{
    struct mending mending = { run, file, &scratch->arena, .text = &scratch->file };
    struct kg_logic_document document;
    struct kg_error err;

    if (kg_logic_document_load(mending.text, run->tables, mending.arena, &document, &err) !=
        KG_OK) {
        kg_check_report_input(run->check, KG_INPUT_INVALID_YAML, file->path, &err);
        return;
    }
    struct kg_logic_fault fault = kg_logic_structure_check_form(&document, mending.arena);
    if (fault.message)
        kg_check_report(run->check, &kg_logic_rules[fault.rule],
                        &(struct kg_where){ file->path, .line = fault.line }, "%s", fault.message);
    if (fault.message || document.is_rocblas)
        return;
    kg_logic_value_types_find(&document, run->tables, mending.arena, add_wrong, &mending);
    plan_edits(&mending);
    if (mending.edits.count)
        replace(&mending, &document);
}
