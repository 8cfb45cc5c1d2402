/* Reads the index's rows, and applies the rules about them. */
#include <unistd.h>

#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/index/csv.h"
#include "validators/checkers/device_library/index/private.h"

struct reading {
    const struct kg_library *model;
    struct kg_check *check;
    struct kg_listing *listing;
    struct kg_arena arena, scratch;
    struct kg_map pairs, solutions;
};

static bool ends_with_arch(const char *library, const char *arch)
{
    size_t length = strlen(library), arch_length = strlen(arch);
    return length > arch_length && library[length - arch_length - 1] == '_' &&
           kg_text_ends_with(library, arch);
}

static struct kg_where place_of(struct reading *reading, const struct kg_index_record *row,
                                bool with_index)
{
    const char *subject = kg_arena_printf(&reading->scratch, "%s %s", row->arch, row->library);

    if (with_index && row->index >= 0)
        subject = kg_arena_printf(&reading->scratch, "%s %d", subject, row->index);
    else if (with_index && row->bad_index)
        subject = kg_arena_printf(&reading->scratch, "%s %s", subject, row->bad_index);
    return (struct kg_where){ .path = KG_INDEX_CSV, .line = row->line, .subject = subject };
}

/* The first row with this row's architecture and that key, or NULL if this is it. */
static const struct kg_index_record *earlier_row(struct reading *reading, struct kg_map *seen,
                                                 struct kg_index_record *row, uintptr_t key)
{
    const uintptr_t pair[] = { (uintptr_t)row->arch, key };
    void **first = kg_map_slot(seen, &reading->arena, pair, sizeof pair);

    if (*first)
        return *first;
    *first = row;
    return NULL;
}

static void check_index(struct reading *reading, struct kg_index_record *row)
{
    const struct kg_index_record *first =
        row->index >= 0 ? earlier_row(reading, &reading->solutions, row, (uintptr_t)row->index)
                        : NULL;

    if (!first && !row->bad_index)
        return;
    struct kg_where where = place_of(reading, row, true);
    if (first)
        kg_check_report(reading->check, &kg_index_rules[KG_INDEX_DUPLICATE_SOLUTION], &where,
                        "line %u already has solution %d for %s", first->line, row->index,
                        row->arch);
    else
        kg_check_report(reading->check, &kg_index_rules[KG_INDEX_BAD_SOLUTION_INDEX], &where,
                        "expected a solutionIndex from 0 to %d in digits, found '%s'", INT32_MAX,
                        row->bad_index);
}

static void add_row(struct reading *reading, struct kg_index_record *row)
{
    struct kg_listing *listing = reading->listing;
    struct kg_arena *arena = reading->check->arena;
    struct kg_listed_library *library = kg_map_get(&listing->by_name, row->library);

    if (!kg_library_selected_modes(
            reading->model,
            kg_arena_strndup(&reading->scratch, row->arch, kg_arch_name_length(row->arch)))) {
        kg_map_add(&listing->of_other_gpus, arena, row->library);
        return;
    }
    listing->rows++;
    if (!library) {
        library = kg_arena_alloc(arena, 1, sizeof *library);
        library->name = kg_arena_strdup(arena, row->library);
        library->arch = kg_arena_strdup(arena, row->arch);
        library->line = row->line;
        kg_map_put(&listing->by_name, arena, row->library, library);
        KG_PUSH(arena, &listing->libraries, library);
    }
    if (row->index >= 0)
        KG_PUSH(arena, &library->indices, row->index);
    else
        library->lacks_an_index = true;
    check_index(reading, row);

    if (earlier_row(reading, &reading->pairs, row, (uintptr_t)row->library))
        return;
    KG_PUSH(arena, &listing->archs, kg_arena_strdup(arena, row->arch));
    if (!kg_library_is_fallback(row->library) && !ends_with_arch(row->library, row->arch)) {
        struct kg_where where = place_of(reading, row, false);
        kg_check_report(reading->check, &kg_index_rules[KG_INDEX_LIBRARY_ARCH_MISMATCH], &where,
                        "%s is listed under %s, but does not end in _%s", row->library, row->arch,
                        row->arch);
    }
}

static void take_table(struct reading *reading, struct kg_index_csv *table)
{
    struct kg_check *check = reading->check;

    for (size_t i = 0; i < table->records.count; i++) {
        struct kg_index_record *record = &table->records.items[i];
        kg_arena_reset(&reading->scratch);
        if (record->malformed) {
            struct kg_where where = place_of(reading, record, true);
            kg_check_report(check, &kg_index_rules[KG_INDEX_MALFORMED_ROW], &where, "%s",
                            record->malformed);
        } else {
            add_row(reading, record);
        }
    }
    kg_text_sort_unique(&reading->listing->archs);
    reading->listing->usable = true;
    if (table->deviations.count > 0)
        KG_INDEX_REPORT(check, KG_INDEX_NONSTANDARD_CSV, KG_INDEX_CSV, "it has %s",
                        kg_text_join(&reading->arena, &table->deviations, ", "));
    if (reading->listing->rows + reading->listing->of_other_gpus.count == 0)
        KG_INDEX_REPORT(check, KG_INDEX_EMPTY_INDEX, KG_INDEX_CSV, "no row follows the header");
}

void kg_index_read_listing(const struct kg_library *model, struct kg_listing *listing)
{
    struct kg_check *check = model->check;
    struct reading reading = { model, check, .listing = listing };
    struct kg_byte_source source = { 0 };
    struct kg_index_csv table;
    struct kg_stream stream;
    struct kg_error err;

    if (kg_tree_open(&check->target, KG_INDEX_CSV, &source.fd, &source.size, &err) != KG_OK) {
        kg_check_report_input(check, KG_INPUT_UNREADABLE, KG_INDEX_CSV, &err);
        return;
    }
    kg_stream_open(&stream, &source);
    enum kg_result result = kg_index_read_csv(&stream, &reading.arena, &table, &err);
    kg_stream_close(&stream);
    close(source.fd);

    if (stream.state != KG_STREAM_OK)
        kg_check_report_input(check, KG_INPUT_UNREADABLE, KG_INDEX_CSV, &stream.failure);
    else if (result == KG_OK)
        take_table(&reading, &table);
    else
        kg_check_report(
            check,
            &kg_index_rules[result == KG_FAILED ? KG_INDEX_UNREADABLE_CSV
                                                : KG_INDEX_MISSING_HEADER],
            &(struct kg_where){ .path = KG_INDEX_CSV, .line = err.line, .column = err.column },
            "%s", err.message);
    kg_arena_free(&reading.arena);
    kg_arena_free(&reading.scratch);
}
