#include "server/store/runs/findings.h"

#include <endian.h>
#include <string.h>

#include "server/store/db/content.h"
#include "server/store/db/search.h"
#include "server/store/db/sql.h"

int64_t *kg_store_decode_ids(struct kg_store *store, int64_t content, struct kg_arena *arena,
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
static int64_t encode_ids(struct kg_store *store, const struct kg_findings *findings,
                          struct kg_arena *arena)
{
    uint64_t *differences = kg_arena_alloc(arena, findings->count, sizeof *differences);

    for (size_t i = 0; i < findings->count; i++)
        differences[i] =
            htole64((uint64_t)(findings->items[i].row - (i ? findings->items[i - 1].row : 0)));
    return kg_content_put(store, differences, findings->count * sizeof *differences);
}

/* Reads rows by id, and seeks only where the ids do not follow one another. */
struct reader {
    struct kg_store *store;
    struct kg_query query;
    int64_t last_id;
    const char *places; /* of the last row, as text */
};

/* The texts are borrowed until the next read. */
static bool read_finding(struct reader *reader, int64_t id, struct kg_finding *finding)
{
    struct kg_query *row = &reader->query;

    if (!row->statement || id != reader->last_id + 1) {
        kg_sql_close(row);
        *row = KG_QUERY(reader->store,
                        "SELECT id, fingerprint, rule, severity, path, line_number, column_number,"
                        " count, subject, message, origin, places FROM finding"
                        " WHERE id >= ? ORDER BY id",
                        INT(id));
    }
    reader->last_id = id;
    if (!kg_sql_next(row) || kg_sql_int(row) != id) {
        kg_sql_corrupt(reader->store, "a finding is missing");
        return false;
    }
    *finding = (struct kg_finding){ .row = id };
    memccpy(finding->fingerprint, kg_sql_text(row, NULL), '\0', sizeof finding->fingerprint - 1);
    finding->rule = kg_sql_text(row, NULL);
    finding->severity = kg_severity_named(kg_sql_text(row, NULL));
    finding->path = kg_sql_text(row, NULL);
    finding->line = (uint32_t)kg_sql_int(row);
    finding->column = (uint32_t)kg_sql_int(row);
    finding->count = (uint32_t)kg_sql_int(row);
    finding->subject = kg_sql_text(row, NULL);
    finding->message = kg_sql_text(row, NULL);
    finding->origin = kg_sql_text(row, NULL);
    reader->places = kg_sql_text(row, NULL);
    return true;
}

/* A copy of the finding that was read last, with its places. */
static struct kg_finding keep(const struct reader *reader, const struct kg_finding *finding,
                              struct kg_arena *arena)
{
    struct kg_finding copy = kg_finding_copy(finding, arena);

    copy.places = kg_places_decode(reader->places, arena);
    return copy;
}

bool kg_store_get_finding(struct kg_store *store, int64_t id, struct kg_arena *arena,
                          struct kg_finding *finding)
{
    struct reader reader = { .store = store };
    bool found = read_finding(&reader, id, finding);

    if (found)
        *finding = keep(&reader, finding, arena);
    kg_sql_close(&reader.query);
    return found;
}

struct kg_finding_ids kg_store_get_finding_ids(struct kg_store *store, int64_t run,
                                               struct kg_arena *arena)
{
    struct kg_query row =
        KG_QUERY(store, "SELECT findings, marks FROM report WHERE run = ?", INT(run));
    struct kg_finding_ids list = { 0 };
    size_t mark_count = 0;

    while (kg_sql_next(&row)) {
        list.ids = kg_store_decode_ids(store, kg_sql_int(&row), arena, &list.count);
        list.marks = kg_content_get(store, kg_sql_int(&row), arena, &mark_count);
    }
    if (mark_count != list.count) {
        kg_sql_corrupt(store, "a report's lists differ in length");
        list.count = 0;
    }
    return list;
}

struct listing {
    struct reader reader;
    struct kg_finding_ids list;
};

static struct listing open_listing(struct kg_store *store, int64_t run, struct kg_arena *arena)
{
    return (struct listing){ { .store = store }, kg_store_get_finding_ids(store, run, arena) };
}

static bool read_position(struct listing *listing, size_t position, struct kg_finding *finding)
{
    if (position >= listing->list.count ||
        !read_finding(&listing->reader, listing->list.ids[position], finding))
        return false;
    finding->is_new = listing->list.marks[position] & KG_MARK_NEW;
    finding->waived = listing->list.marks[position] & KG_MARK_WAIVED;
    return true;
}

struct kg_findings kg_store_get_findings(struct kg_store *store, int64_t run,
                                         struct kg_arena *arena)
{
    struct listing listing = open_listing(store, run, arena);
    struct kg_findings list = { .items =
                                    kg_arena_alloc(arena, listing.list.count, sizeof *list.items),
                                .capacity = listing.list.count };

    for (struct kg_finding finding; read_position(&listing, list.count, &finding);)
        list.items[list.count++] = keep(&listing.reader, &finding, arena);
    kg_sql_close(&listing.reader.query);
    return list;
}

static bool allows(const char *wanted, const char *value)
{
    return !wanted || strcmp(wanted, value) == 0;
}

bool kg_finding_filter_matches(const struct kg_finding *finding,
                               const struct kg_finding_filter *filter)
{
    return (!filter->rule || kg_filter_names_rule(filter->rule, finding->rule)) &&
           allows(filter->severity, kg_severity_name(finding->severity)) &&
           allows(filter->fingerprint, finding->fingerprint) &&
           allows(filter->is_new, finding->is_new ? "true" : "false") &&
           allows(filter->waived, finding->waived ? "true" : "false") &&
           (!filter->path || kg_filter_names_path(filter->path, finding->path)) &&
           (!filter->text || strcasestr(finding->path, filter->text) ||
            strcasestr(finding->subject, filter->text) ||
            strcasestr(finding->message, filter->text));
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
            KG_PUSH(arena, &found, keep(&listing.reader, &finding, arena));
    }
    kg_sql_close(&listing.reader.query);
    return found;
}

/* An equal fingerprint already means an equal rule, path and subject. */
static bool same_details(const struct kg_finding *a, const struct kg_finding *b)
{
    return a->severity == b->severity && a->line == b->line && a->column == b->column &&
           a->count == b->count && strcmp(a->message, b->message) == 0 &&
           kg_text_equal(a->origin, b->origin) && kg_places_equal(a->places, b->places);
}

/* Gives how many findings are still without a row. */
static size_t reuse_rows(struct kg_findings *findings, const struct kg_findings *earlier,
                         struct kg_arena *arena)
{
    struct kg_map by_fingerprint = { 0 };
    size_t without = 0;

    for (size_t i = 0; i < earlier->count; i++)
        kg_map_put(&by_fingerprint, arena, earlier->items[i].fingerprint, &earlier->items[i]);
    for (size_t i = 0; i < findings->count; i++) {
        struct kg_finding *finding = &findings->items[i];
        const struct kg_finding *old =
            finding->row ? NULL : kg_map_get(&by_fingerprint, finding->fingerprint);
        if (old && same_details(old, finding))
            finding->row = old->row;
        without += !finding->row;
    }
    return without;
}

static void insert_finding(struct kg_store *store, const struct kg_finding *finding,
                           struct kg_arena *arena)
{
    KG_EXECUTE(
        store,
        "INSERT INTO finding (id, fingerprint, rule, severity, path, line_number, column_number,"
        " count, subject, message, origin, places) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        INT(finding->row), TEXT(finding->fingerprint), TEXT(finding->rule),
        TEXT(kg_severity_name(finding->severity)), TEXT(finding->path), INT(finding->line),
        INT(finding->column), INT(finding->count), TEXT(finding->subject), TEXT(finding->message),
        TEXT(finding->origin), TEXT(kg_places_encode(finding->places, arena)));
}

void kg_store_put_findings(struct kg_store *store, struct kg_findings *findings,
                           const struct kg_report *const *earlier, int64_t *list, int64_t *marks)
{
    struct kg_arena arena = { 0 };
    uint8_t *bytes = kg_arena_alloc(&arena, findings->count, 1);
    int64_t last_id = KG_SELECT_INT(store, "SELECT last FROM finding_counter", NO_VALUES);

    /* A transaction that was rolled back may have given them rows. */
    for (size_t i = 0; i < findings->count; i++)
        findings->items[i].row = 0;
    while (*earlier && reuse_rows(findings, &(*earlier)->findings, &arena) > 0)
        earlier++;
    for (size_t i = 0; i < findings->count; i++) {
        struct kg_finding *finding = &findings->items[i];
        bytes[i] = (finding->is_new ? KG_MARK_NEW : 0) | (finding->waived ? KG_MARK_WAIVED : 0) |
                   (kg_finding_is_change(finding) ? KG_MARK_CHANGE : 0);
        if (finding->row)
            continue;
        finding->row = ++last_id;
        insert_finding(store, finding, &arena);
    }
    KG_EXECUTE(store, "UPDATE finding_counter SET last = ?1 WHERE last != ?1", INT(last_id));
    *list = encode_ids(store, findings, &arena);
    *marks = kg_content_put(store, bytes, findings->count);
    kg_arena_free(&arena);
}
