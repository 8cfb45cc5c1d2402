#include "validators/checkers/tensile_logic/file/check.h"

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/cross_file/cross_file.h"
#include "validators/checkers/tensile_logic/document/sidecar.h"
#include "validators/checkers/tensile_logic/document/structure.h"
#include "validators/checkers/tensile_logic/file/private.h"
#include "validators/checkers/tensile_logic/file/value_types.h"
#include "validators/checkers/tensile_logic/selection/folders.h"
#include "validators/checkers/tensile_logic/solution/check.h"

enum { HEADER_LINES = 4 };

/* Upstream places a file by the folders below the target, and a lone one by those that it was
 * named with. */
static struct kg_texts upstreams_folders(const struct kg_logic_context *ctx)
{
    bool is_target = strcmp(ctx->file->name, ".") == 0;
    return kg_logic_folders_of(NULL, is_target ? ctx->check->target_name : ctx->file->path,
                               ctx->arena);
}

/* Returns whether its finding also stands for a lost body. A file that breaks or ends within its
 * header has one cause, and gets one finding. That counts both parts, so it is new beside a
 * baseline in which only the header was broken. */
static bool check_header(struct kg_logic_context *ctx, const struct kg_buffer *text,
                         bool has_no_body)
{
    struct kg_logic_header header;
    struct kg_logic_fault fault = kg_logic_header_read(text, ctx->arena, &header);
    struct kg_texts folders = upstreams_folders(ctx);

    if (!fault.message)
        fault = kg_logic_chip_ids_check(ctx->tables, &header, &folders, ctx->arena);
    else
        kg_check_skipped(ctx->check, &kg_logic_rules[KG_LOGIC_CHIP_ID], ctx->file->path, NULL);
    if (!fault.message) {
        fault = kg_logic_chip_ids_check(ctx->tables, &header, &ctx->folders, ctx->arena);
        kg_logic_report(ctx, fault, (struct kg_where){ .extra = true });
        return false;
    }
    bool is_for_both = has_no_body && fault.rule == KG_LOGIC_HEADER;
    kg_logic_report(ctx, fault, (struct kg_where){ .count = is_for_both ? 2 : 1 });
    if (is_for_both)
        kg_check_skipped(ctx->check, NULL, ctx->file->path, NULL);
    if (fault.rule != KG_LOGIC_CHIP_ID_PLACEMENT)
        kg_check_skipped(ctx->check, &kg_logic_rules[KG_LOGIC_CHIP_ID_PLACEMENT], ctx->file->path,
                         NULL);
    kg_check_skipped(ctx->check, &kg_logic_rules[KG_LOGIC_SIBLING_DEVICE_NAMES], ctx->file->path,
                     NULL);
    ctx->file->counts.chip_id_failures++;
    ctx->upstream_stopped = true;
    return is_for_both;
}

static void note_faulty_keys(struct kg_logic_context *ctx, enum kg_logic_rule rule,
                             const struct kg_logic_faulty_keys *keys, const char *fault)
{
    ctx->places[rule].count = keys->count;
    if (keys->count)
        kg_logic_describe_place(ctx, rule, 0, keys->first.line, "the key %s %s",
                                kg_node_describe(ctx->arena, &keys->first), fault);
}

static void check_hipblaslt(struct kg_logic_context *ctx)
{
    struct kg_texts folders = kg_logic_folders_of(NULL, ctx->file->path, ctx->arena);

    kg_logic_placement_check(ctx);
    kg_logic_solutions_check(ctx);
    kg_logic_value_types_check(ctx);
    kg_logic_uids_check(ctx);
    note_faulty_keys(ctx, KG_LOGIC_ASSERT_KEY, &ctx->document.unknown_asserts,
                     "is not an assertion that the build knows");
    kg_logic_range_pairs_note(ctx);
    kg_logic_bias_types_note(ctx);
    if (!ctx->upstream_stopped)
        kg_logic_siblings_note(ctx->file, &ctx->document, &folders, ctx->arena);
}

static void check_whole(struct kg_logic_context *ctx)
{
    struct kg_where where = { .extra = true };
    struct kg_logic_fault fault =
        kg_logic_structure_check_whole(&ctx->document, ctx->tables, ctx->arena, &where.subject);

    /* The header's finding has said as much. */
    if (!(ctx->upstream_stopped && strcmp(where.subject, "architecture") == 0))
        kg_logic_report(ctx, fault, where);
}

static void check_size_table(struct kg_logic_context *ctx)
{
    const struct kg_node *table = ctx->document.size_table;
    struct kg_error err;

    if (kg_logic_sidecar_attach(&ctx->check->target, ctx->file->name, &ctx->document, ctx->arena,
                                &err) != KG_FAILED)
        kg_logic_size_table_check(ctx);
    else
        KG_LOGIC_ADD_PLACE(ctx, KG_LOGIC_SIZE_TABLE, kg_place_key(NULL, "sidecar"),
                           table ? table->line : 0,
                           "the build cannot take the table in %s" KG_LOGIC_SIDECAR_SUFFIX ": %s",
                           kg_path_name(ctx->file->path), err.message);
}

static void check_content(struct kg_logic_context *ctx)
{
    struct kg_logic_counts *counts = &ctx->file->counts;

    check_whole(ctx);
    check_size_table(ctx);
    kg_logic_numbering_check(ctx);
    note_faulty_keys(ctx, KG_LOGIC_REPEATED_KEY, &ctx->document.repeated_keys,
                     "is written twice in one mapping, and the last counts");
    if (ctx->document.is_rocblas)
        counts->total = counts->keep = ctx->run->only_custom ? 0 : ctx->document.solutions.count;
    else
        check_hipblaslt(ctx);
    kg_logic_report_places(ctx);
    ctx->file->was_read = true;
}

static void check_document(struct kg_logic_context *ctx, const struct kg_buffer *text)
{
    const struct kg_logic_document *document = &ctx->document;
    bool has_no_body = !document->problem_type && !document->solution_list;

    ctx->file->counts.rocblas_files = document->is_rocblas;
    if (!document->is_rocblas && check_header(ctx, text, has_no_body))
        return;
    struct kg_logic_fault fault = kg_logic_structure_check_form(document, ctx->arena);
    if (fault.message) {
        kg_logic_report(ctx, fault, (struct kg_where){ 0 });
        kg_check_skipped(ctx->check, NULL, ctx->file->path, NULL);
    } else {
        check_content(ctx);
    }
}

static void report_invalid_yaml(struct kg_logic_context *ctx, const struct kg_buffer *text,
                                const struct kg_error *err)
{
    struct kg_error unused;

    /* In another encoding, the header's lines cannot be read either. */
    if (kg_text_require_utf8(text->data, text->length, &unused) == KG_OK &&
        check_header(ctx, text, err->line <= HEADER_LINES))
        return;
    struct kg_where where = { ctx->file->path, err->line, err->column,
                              .extra = ctx->upstream_stopped };
    kg_check_report(ctx->check, &kg_input_rules[KG_INPUT_INVALID_YAML], &where, "%s", err->message);
    ctx->has_error = true;
}

void kg_logic_file_check(const struct kg_logic_run *run, struct kg_logic_file *file,
                         struct kg_scratch *scratch)
{
    struct kg_logic_context ctx = { run, run->check, run->tables, file, .arena = &scratch->arena };
    const struct kg_buffer *text = &scratch->file;
    struct kg_error err;

    ctx.folders = kg_logic_folders_of(&run->outer_folders, file->path, ctx.arena);
    if (kg_logic_document_load(text, run->tables, ctx.arena, &ctx.document, &err) == KG_OK) {
        check_document(&ctx, text);
    } else {
        ctx.document = (struct kg_logic_document){ 0 };
        report_invalid_yaml(&ctx, text, &err);
    }
    kg_logic_copies_note(&ctx, text);
    kg_logic_inventory_add(&ctx, text->data);
}
