#include "validators/checkers/tensile_logic/file/check.h"

#include "validators/checkers/tensile_logic/cross_file/range_pairs.h"
#include "validators/checkers/tensile_logic/cross_file/siblings.h"
#include "validators/checkers/tensile_logic/cross_file/uids.h"
#include "validators/checkers/tensile_logic/document/structure.h"
#include "validators/checkers/tensile_logic/file/chip_ids.h"
#include "validators/checkers/tensile_logic/file/inventory.h"
#include "validators/checkers/tensile_logic/file/numbering.h"
#include "validators/checkers/tensile_logic/file/placement.h"
#include "validators/checkers/tensile_logic/file/size_table.h"
#include "validators/checkers/tensile_logic/file/value_types.h"
#include "validators/checkers/tensile_logic/selection/folders.h"
#include "validators/checkers/tensile_logic/solution/check.h"

enum { HEADER_LINES = 4 };

/* Upstream places a file by the folders below the target, and a lone one by those that it was
 * named with. */
static struct kg_texts upstreams_folders(const struct kg_logic_visit *visit)
{
    bool is_target = strcmp(visit->file->name, ".") == 0;
    return kg_logic_folders_of(NULL, is_target ? visit->check->target_name : visit->file->path,
                               visit->arena);
}

/* Returns whether its finding also stands for a lost body. A file that breaks or ends within its
 * header has one cause, and gets one finding. That counts both parts, so it is new beside a
 * baseline in which only the header was broken. */
static bool check_header(struct kg_logic_visit *visit, const struct kg_buffer *text,
                         bool has_no_body)
{
    struct kg_logic_header header;
    struct kg_logic_fault fault = kg_logic_header_read(text, visit->arena, &header);
    struct kg_texts folders = upstreams_folders(visit);

    if (!fault.message)
        fault = kg_logic_chip_ids_check(visit->tables, &header, &folders, visit->arena);
    else
        kg_check_skipped(visit->check, &kg_logic_rules[KG_LOGIC_CHIP_ID], visit->file->path, NULL);
    if (!fault.message) {
        fault = kg_logic_chip_ids_check(visit->tables, &header, &visit->folders, visit->arena);
        kg_logic_visit_report(visit, fault, (struct kg_where){ .extra = true });
        return false;
    }
    bool is_for_both = has_no_body && fault.rule == KG_LOGIC_HEADER;
    kg_logic_visit_report(visit, fault, (struct kg_where){ .count = is_for_both ? 2 : 1 });
    if (is_for_both)
        kg_check_skipped(visit->check, NULL, visit->file->path, NULL);
    if (fault.rule != KG_LOGIC_CHIP_ID_PLACEMENT)
        kg_check_skipped(visit->check, &kg_logic_rules[KG_LOGIC_CHIP_ID_PLACEMENT],
                         visit->file->path, NULL);
    kg_check_skipped(visit->check, &kg_logic_rules[KG_LOGIC_SIBLING_DEVICE_NAMES],
                     visit->file->path, NULL);
    visit->file->counts.chip_id_failures++;
    visit->past_upstream = true;
    return is_for_both;
}

static void note_odd_keys(struct kg_logic_visit *visit, enum kg_logic_rule rule,
                          const struct kg_logic_odd_keys *keys, const char *fault)
{
    visit->tallies[rule].count = keys->count;
    if (keys->count)
        kg_logic_visit_describe(visit, rule, keys->first.line, "the key %s %s",
                                kg_node_describe(visit->arena, &keys->first), fault);
}

static void check_hipblaslt(struct kg_logic_visit *visit)
{
    struct kg_texts folders = kg_logic_folders_of(NULL, visit->file->path, visit->arena);

    kg_logic_placement_check(visit);
    kg_logic_solutions_check(visit);
    kg_logic_value_types_check(visit);
    kg_logic_uids_check(visit);
    note_odd_keys(visit, KG_LOGIC_ASSERT_KEY, &visit->document.unknown_asserts,
                  "is not an assertion that the build knows");
    kg_logic_range_pairs_note(visit);
    if (!visit->past_upstream)
        kg_logic_siblings_note(visit->file, &visit->document, &folders, visit->arena);
}

static void check_whole(struct kg_logic_visit *visit)
{
    struct kg_where where = { .extra = true };
    struct kg_logic_fault fault = kg_logic_structure_check_whole(&visit->document, visit->tables,
                                                                 visit->arena, &where.subject);

    /* The header's finding has said as much. */
    if (!(visit->past_upstream && strcmp(where.subject, "architecture") == 0))
        kg_logic_visit_report(visit, fault, where);
}

static void check_content(struct kg_logic_visit *visit)
{
    struct kg_logic_counts *counts = &visit->file->counts;

    check_whole(visit);
    kg_logic_size_table_check(visit);
    kg_logic_numbering_check(visit);
    note_odd_keys(visit, KG_LOGIC_REPEATED_KEY, &visit->document.repeated_keys,
                  "is written twice in one mapping, and the last counts");
    if (visit->document.is_rocblas)
        counts->total = counts->keep =
            visit->run->only_custom ? 0 : visit->document.solutions.count;
    else
        check_hipblaslt(visit);
    kg_logic_visit_report_tallies(visit);
    kg_logic_stock_note(visit);
    visit->file->was_read = true;
}

static void check_document(struct kg_logic_visit *visit, const struct kg_buffer *text)
{
    const struct kg_logic_document *document = &visit->document;
    bool has_no_body = !document->problem_type && !document->solution_list;

    visit->file->counts.rocblas_files = document->is_rocblas;
    if (!document->is_rocblas && check_header(visit, text, has_no_body))
        return;
    struct kg_logic_fault fault = kg_logic_structure_check_form(document, visit->arena);
    if (fault.message) {
        kg_logic_visit_report(visit, fault, (struct kg_where){ 0 });
        kg_check_skipped(visit->check, NULL, visit->file->path, NULL);
    } else {
        check_content(visit);
    }
}

void kg_logic_file_check(const struct kg_logic_run *run, struct kg_logic_file *file,
                         struct kg_scratch *scratch)
{
    struct kg_logic_visit visit = { run, run->check, run->tables, file, .arena = &scratch->arena };
    const struct kg_buffer *text = &scratch->file;
    struct kg_error err, unused;

    visit.folders = kg_logic_folders_of(&run->outer_folders, file->path, visit.arena);
    if (kg_logic_document_load(text, run->tables, visit.arena, &visit.document, &err) == KG_OK) {
        check_document(&visit, text);
        return;
    }
    /* In another encoding, the header's lines cannot be read either. */
    if (kg_text_require_utf8(text->data, text->length, &unused) == KG_OK &&
        check_header(&visit, text, err.line <= HEADER_LINES))
        return;
    kg_check_report(
        run->check, &kg_input_rules[KG_INPUT_INVALID_YAML],
        &(struct kg_where){ file->path, err.line, err.column, .extra = visit.past_upstream }, "%s",
        err.message);
}
