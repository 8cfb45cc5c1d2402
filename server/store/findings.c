#include "server/store/findings.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "server/store/content.h"
#include "server/store/sql.h"
#include "validators/base/path.h"
#include "validators/report/json.h"

enum { MARK_NEW = 1, MARK_WAIVED = 2 };

static int64_t *decode_ids(struct kg_store *store, int64_t content, struct kg_arena *arena,
                           size_t *count)
{
    int64_t *ids = kg_content_get(store, content, arena, count);
    uint64_t id = 0;

    *count /= sizeof *ids;
    for (size_t i = 0; i < *count; i++)
        ids[i] = (int64_t)(id += le64toh((uint64_t)ids[i]));
    return ids;
}

/* Ids mostly rise by one, so their differences compress to almost nothing. */
static int64_t encode_ids(struct kg_store *store, const int64_t *ids, size_t count,
                          struct kg_arena *arena)
{
    uint64_t *steps = kg_arena_alloc(arena, count, sizeof *steps);

    for (size_t i = 0; i < count; i++)
        steps[i] = htole64((uint64_t)(ids[i] - (i ? ids[i - 1] : 0)));
    return kg_content_put(store, steps, count * sizeof *steps);
}

/* Reads rows by id, and seeks only where the ids do not follow one another. */
struct reader {
    struct kg_store *store;
    struct kg_query query;
    int64_t last_id;
};

/* The texts are borrowed until the next read. */
static bool read_finding(struct reader *reader, int64_t id, struct kg_finding *finding)
{
    struct kg_query *row = &reader->query;

    if (!row->statement || id != reader->last_id + 1) {
        kg_sql_close(row);
        *row = KG_QUERY(reader->store,
                        "SELECT id, fingerprint, rule, severity, path, line_number, column_number,"
                        " count, subject, message FROM finding WHERE id >= ? ORDER BY id",
                        INT(id));
    }
    reader->last_id = id;
    if (!kg_sql_next(row) || kg_sql_int(row) != id) {
        kg_sql_corrupt(reader->store, "a finding is missing");
        return false;
    }
    *finding = (struct kg_finding){ 0 };
    memccpy(finding->fingerprint, kg_sql_text(row, NULL), '\0', sizeof finding->fingerprint - 1);
    finding->rule = kg_sql_text(row, NULL);
    finding->severity = kg_severity_named(kg_sql_text(row, NULL));
    finding->path = kg_sql_text(row, NULL);
    finding->line = (uint32_t)kg_sql_int(row);
    finding->column = (uint32_t)kg_sql_int(row);
    finding->count = (uint32_t)kg_sql_int(row);
    finding->subject = kg_sql_text(row, NULL);
    finding->message = kg_sql_text(row, NULL);
    return true;
}

bool kg_store_get_finding(struct kg_store *store, int64_t id, struct kg_arena *arena,
                          struct kg_finding *finding)
{
    struct reader reader = { .store = store };
    bool found = read_finding(&reader, id, finding);

    if (found)
        *finding = kg_finding_copy(finding, arena);
    kg_sql_close(&reader.query);
    return found;
}

struct listing {
    struct reader reader;
    int64_t *ids;
    const uint8_t *marks;
    size_t count;
};

static struct listing open_listing(struct kg_store *store, int64_t run, struct kg_arena *arena)
{
    struct kg_query row =
        KG_QUERY(store, "SELECT findings, marks FROM report WHERE run = ?", INT(run));
    struct listing listing = { .reader.store = store };
    size_t mark_count = 0;

    while (kg_sql_next(&row)) {
        listing.ids = decode_ids(store, kg_sql_int(&row), arena, &listing.count);
        listing.marks = kg_content_get(store, kg_sql_int(&row), arena, &mark_count);
    }
    if (mark_count != listing.count) {
        kg_sql_corrupt(store, "a report's lists differ in length");
        listing.count = 0;
    }
    return listing;
}

static bool read_position(struct listing *listing, size_t position, struct kg_finding *finding)
{
    if (position >= listing->count ||
        !read_finding(&listing->reader, listing->ids[position], finding))
        return false;
    finding->is_new = listing->marks[position] & MARK_NEW;
    finding->waived = listing->marks[position] & MARK_WAIVED;
    return true;
}

struct kg_stored_findings kg_store_get_findings(struct kg_store *store, int64_t run,
                                                struct kg_arena *arena)
{
    struct listing listing = open_listing(store, run, arena);
    struct kg_findings list = { .items = kg_arena_alloc(arena, listing.count, sizeof *list.items),
                                .capacity = listing.count };

    for (struct kg_finding finding; read_position(&listing, list.count, &finding);)
        list.items[list.count++] = kg_finding_copy(&finding, arena);
    kg_sql_close(&listing.reader.query);
    return (struct kg_stored_findings){ list, listing.ids };
}

static bool allows(const char *wanted, const char *value)
{
    return !wanted || strcmp(wanted, value) == 0;
}

bool kg_finding_filter_matches(const struct kg_finding *finding,
                               const struct kg_finding_filter *filter)
{
    return allows(filter->rule, finding->rule) &&
           allows(filter->severity, kg_severity_name(finding->severity)) &&
           allows(filter->is_new, finding->is_new ? "true" : "false") &&
           allows(filter->waived, finding->waived ? "true" : "false") &&
           (!filter->path || kg_path_below(filter->path, finding->path));
}

struct kg_findings kg_store_list_findings(struct kg_store *store, int64_t run,
                                          const struct kg_finding_filter *filter,
                                          const struct kg_page *page, struct kg_arena *arena,
                                          int64_t *next)
{
    struct listing listing = open_listing(store, run, arena);
    struct kg_findings found = { 0 };
    struct kg_finding finding;

    *next = 0;
    for (size_t position = (size_t)page->cursor[0];
         !*next && read_position(&listing, position, &finding); position++) {
        if (!kg_finding_filter_matches(&finding, filter))
            continue;
        if (found.count == page->limit)
            *next = (int64_t)position;
        else
            KG_PUSH(arena, &found, kg_finding_copy(&finding, arena));
    }
    kg_sql_close(&listing.reader.query);
    return found;
}

/* An equal fingerprint already means an equal rule, path and subject. */
static bool same_details(const struct kg_finding *a, const struct kg_finding *b)
{
    return a->severity == b->severity && a->line == b->line && a->column == b->column &&
           a->count == b->count && strcmp(a->message, b->message) == 0;
}

static void reuse_rows(struct kg_stored_findings *stored, const struct kg_stored_findings *earlier,
                       struct kg_arena *arena)
{
    struct kg_map by_fingerprint = { 0 };

    for (size_t i = 0; i < earlier->list.count; i++)
        kg_map_put(&by_fingerprint, arena, earlier->list.items[i].fingerprint,
                   &earlier->list.items[i]);
    for (size_t i = 0; i < stored->list.count; i++) {
        const struct kg_finding *finding = &stored->list.items[i];
        const struct kg_finding *old = kg_map_get(&by_fingerprint, finding->fingerprint);
        if (!stored->ids[i] && old && same_details(old, finding))
            stored->ids[i] = earlier->ids[old - earlier->list.items];
    }
}

static int64_t insert_finding(struct kg_store *store, const struct kg_finding *finding)
{
    return KG_INSERT(store,
                     "INSERT INTO finding (fingerprint, rule, severity, path, line_number,"
                     " column_number, count, subject, message) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     TEXT(finding->fingerprint), TEXT(finding->rule),
                     TEXT(kg_severity_name(finding->severity)), TEXT(finding->path),
                     INT(finding->line), INT(finding->column), INT(finding->count),
                     TEXT(finding->subject), TEXT(finding->message));
}

/* Takes the reference. */
static const char *json_text(json_t *json, struct kg_arena *arena)
{
    struct kg_buffer text = { 0 };

    kg_json_append(&text, json);
    return kg_buffer_finish(&text, arena);
}

static int64_t put_text(struct kg_store *store, const char *text)
{
    return kg_content_put(store, text, strlen(text));
}

struct kg_stored_findings kg_store_put_report(struct kg_store *store, int64_t run,
                                              struct kg_report *report,
                                              const struct kg_stored_findings *earlier,
                                              size_t earlier_count, struct kg_arena *arena)
{
    size_t count = report->findings.count;
    struct kg_stored_findings stored = { report->findings,
                                         kg_arena_alloc(arena, count, sizeof *stored.ids) };
    uint8_t *marks = kg_arena_alloc(arena, count, 1);

    for (size_t i = 0; i < earlier_count; i++)
        reuse_rows(&stored, &earlier[i], arena);
    for (size_t i = 0; i < count; i++) {
        const struct kg_finding *finding = &stored.list.items[i];
        marks[i] = (finding->is_new ? MARK_NEW : 0) | (finding->waived ? MARK_WAIVED : 0);
        if (!stored.ids[i])
            stored.ids[i] = insert_finding(store, finding);
    }
    KG_EXECUTE(store,
               "INSERT INTO report (run, options, summary, findings, marks, coverage)"
               " VALUES (?, ?, ?, ?, ?, ?)",
               INT(run), TEXT(json_text(kg_json_report_options(report), arena)),
               INT(put_text(store, json_text(json_incref(report->summary), arena))),
               INT(encode_ids(store, stored.ids, count, arena)),
               INT(kg_content_put(store, marks, count)),
               INT(put_text(store, kg_coverage_encode(&report->coverage, arena))));
    return stored;
}

/* Finding ids that may have lost their last use. */
struct orphans {
    struct kg_arena arena;
    KG_VECTOR(int64_t) ids;
    struct kg_map unused;
};

static void mark_list(struct kg_store *store, int64_t content, struct orphans *orphans, bool unused)
{
    struct kg_arena arena = { 0 };
    size_t count;
    const int64_t *ids = decode_ids(store, content, &arena, &count);

    for (size_t i = 0; i < count; i++) {
        if (unused == (kg_map_find(&orphans->unused, &ids[i], sizeof *ids) != NULL))
            continue;
        *kg_map_slot(&orphans->unused, &orphans->arena, &ids[i], sizeof *ids) =
            unused ? orphans : NULL;
        if (unused)
            KG_PUSH(&orphans->arena, &orphans->ids, ids[i]);
    }
    kg_arena_free(&arena);
}

static void drop_report(struct kg_store *store, int64_t run, struct orphans *orphans)
{
    struct kg_query row = KG_QUERY(
        store, "DELETE FROM report WHERE run = ? RETURNING findings, summary, marks, coverage",
        INT(run));
    int64_t contents[4] = { 0 };

    while (kg_sql_next(&row)) {
        for (size_t i = 0; i < KG_COUNT(contents); i++)
            contents[i] = kg_sql_int(&row);
    }
    if (!KG_SELECT_INT(store, "SELECT 1 FROM report WHERE findings = ?", INT(contents[0])))
        mark_list(store, contents[0], orphans, true);
    for (size_t i = 0; i < KG_COUNT(contents); i++)
        kg_content_drop(store, contents[i]);
}

void kg_store_drop_reports(struct kg_store *store, const char *project, const int64_t *runs,
                           size_t count)
{
    struct orphans orphans = { 0 };

    for (size_t i = 0; i < count; i++)
        drop_report(store, runs[i], &orphans);
    /* Rows are shared only within a project. */
    struct kg_query lists = KG_QUERY(store,
                                     "SELECT DISTINCT findings FROM scope JOIN run ON run.scope ="
                                     " scope.id JOIN report ON report.run = run.id"
                                     " WHERE scope.project = ? AND ? > 0",
                                     TEXT(project), INT(orphans.ids.count));
    while (kg_sql_next(&lists))
        mark_list(store, kg_sql_int(&lists), &orphans, false);
    for (size_t i = 0; i < orphans.ids.count; i++) {
        if (kg_map_find(&orphans.unused, &orphans.ids.items[i], sizeof(int64_t)))
            KG_EXECUTE(store, "DELETE FROM finding WHERE id = ?", INT(orphans.ids.items[i]));
    }
    kg_arena_free(&orphans.arena);
}
