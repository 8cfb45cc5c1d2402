#include "validators/report/private.h"

#include "validators/base/clock.h"
#include "validators/engine/compare/gate.h"

enum kind { ID, TEXT, TIME, FLAG };

#define MEMBER(name, kind)                                                                         \
    {                                                                                              \
#name, kind, offsetof(struct kg_run, name)                                                 \
    }

static const struct member {
    const char *key;
    enum kind kind;
    size_t offset;
} members[] = {
    MEMBER(id, ID),
    MEMBER(url, TEXT),
    MEMBER(project, TEXT),
    MEMBER(branch, TEXT),
    MEMBER(commit, TEXT),
    MEMBER(suite, TEXT),
    MEMBER(testbed, TEXT),
    MEMBER(build_url, TEXT),
    MEMBER(base, TEXT),
    MEMBER(base_commit, TEXT),
    MEMBER(time, TIME),
    MEMBER(created, TIME),
    MEMBER(finished, TIME),
    MEMBER(baseline, ID),
    MEMBER(baseline_exact, FLAG),
    MEMBER(excluded, FLAG),
};

static json_t *value_of(const struct member *member, const void *field, struct kg_arena *arena)
{
    if (member->kind == FLAG)
        return json_boolean(*(const bool *)field);
    if (member->kind == TEXT)
        return json_pack("s?", *(const char *const *)field);
    int64_t number = *(const int64_t *)field;
    if (member->kind == ID)
        return number ? json_integer(number) : json_null();
    return number == KG_NO_TIME ? json_null() : json_string(kg_clock_format(arena, number));
}

json_t *kg_json_run_members(const struct kg_run *run)
{
    const char *gate = !kg_run_has_ended(run) ? NULL : run->gate_passed ? "passed" : "failed";
    struct kg_arena arena = { 0 };
    json_t *json = json_object();

    for (const struct member *member = members; member < members + KG_COUNT(members); member++)
        json_object_set_new(json, member->key,
                            value_of(member, (const char *)run + member->offset, &arena));
    json_object_update_new(
        json, json_pack("{ss? ss}", "gate", gate, "gate_on", kg_gate_name(run->gate_on)));
    if (run->part_of)
        json_object_set_new(json, "part_of", json_integer(run->part_of));
    if (run->baseline_note && !run->compared_with_file)
        json_object_set_new(json, "baseline_note", json_string(run->baseline_note));
    if (run->compared_with_file) {
        json_object_del(json, "baseline");
        json_object_del(json, "baseline_exact");
    }
    kg_arena_free(&arena);
    return json;
}

static void read_member(const struct member *member, const json_t *value, void *field,
                        struct kg_arena *arena)
{
    if (member->kind == FLAG)
        *(bool *)field = json_is_true(value);
    else if (member->kind == TEXT)
        *(const char **)field = kg_arena_strdup(arena, json_string_value(value));
    else if (member->kind == ID)
        *(int64_t *)field = json_integer_value(value);
    else if (!json_is_string(value) || !kg_clock_parse(json_string_value(value), field))
        *(int64_t *)field = KG_NO_TIME;
}

void kg_json_run_read(const json_t *json, struct kg_report *report)
{
    if (!json_object_get(json, "id"))
        return;
    struct kg_run *run = kg_arena_alloc(&report->arena, 1, sizeof *run);
    const char *gate = json_string_value(json_object_get(json, "gate"));

    for (const struct member *member = members; member < members + KG_COUNT(members); member++)
        read_member(member, json_object_get(json, member->key), (char *)run + member->offset,
                    &report->arena);
    kg_gate_named(json_string_value(json_object_get(json, "gate_on")), &run->gate_on);
    run->status = report->status;
    run->gate_passed = gate ? kg_text_equal(gate, "passed") : kg_gate_passes(report, run->gate_on);
    run->compared_with_file = !json_object_get(json, "baseline");
    run->part_of = json_integer_value(json_object_get(json, "part_of"));
    run->baseline_note =
        kg_arena_strdup(&report->arena, json_string_value(json_object_get(json, "baseline_note")));
    report->run = run;
}
