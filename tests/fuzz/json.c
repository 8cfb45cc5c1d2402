/* The JSON reader must agree with jansson, but for what Python's dialect adds. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/target.h"
#include "validators/formats/json/json.h"
#include "validators/formats/number.h"

static bool same(const struct kg_node *ours, const json_t *theirs);

static bool same_member(const struct kg_member *ours, const json_t *object)
{
    char *key = strndup(ours->key.text, ours->key.size);
    const json_t *theirs = json_object_get(object, key);

    free(key);
    return same(&ours->value, theirs);
}

static bool same_children(const struct kg_node *ours, const json_t *theirs)
{
    for (size_t i = 0; i < ours->size; i++) {
        if (kg_node_is_list(ours) ? !same(&ours->items[i], json_array_get(theirs, i))
                                  : !same_member(&ours->members[i], theirs))
            return false;
    }
    return true;
}

static bool same(const struct kg_node *ours, const json_t *theirs)
{
    int64_t integer;

    switch (kg_node_type(ours)) {
    case KG_NULL:
        return json_is_null(theirs);
    case KG_BOOL:
        return json_is_boolean(theirs) && kg_node_truthy(ours) == json_is_true(theirs);
    case KG_INT:
        return json_is_integer(theirs) && kg_number_int64(ours, &integer) &&
               integer == json_integer_value(theirs);
    case KG_FLOAT:
        return json_is_real(theirs) && kg_number_double(ours) == json_real_value(theirs);
    case KG_STRING:
        return json_is_string(theirs) && ours->size == json_string_length(theirs) &&
               memcmp(ours->text, json_string_value(theirs), ours->size) == 0;
    case KG_LIST:
        return json_is_array(theirs) && ours->size == json_array_size(theirs) &&
               same_children(ours, theirs);
    default:
        return json_is_object(theirs) && ours->size == json_object_size(theirs) &&
               same_children(ours, theirs);
    }
}

static bool is_python_only(const json_error_t *refusal)
{
    return json_error_code(refusal) == json_error_numeric_overflow ||
           json_error_code(refusal) == json_error_null_byte_in_key ||
           strstr(refusal->text, "invalid Unicode") || strstr(refusal->text, "'NaN'") ||
           strstr(refusal->text, "'Infinity'") || strstr(refusal->text, "near '-'");
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    struct kg_document ours;
    struct kg_error err;
    json_error_t refusal;

    json_t *theirs = json_loadb(input.data, input.size, JSON_DECODE_ANY | JSON_ALLOW_NUL, &refusal);
    bool taken = kg_json_load(input.data, input.size, (struct kg_json_options){ 0 }, arena, &ours,
                              &err) == KG_OK;
    if (taken) {
        REQUIRE(theirs ? same(ours.root, theirs) : is_python_only(&refusal));
        kg_node_describe(arena, ours.root);
    } else {
        /* jansson nests deeper, and overlooks a NUL after a number or word. */
        REQUIRE(!theirs || strstr(err.message, "nest") || memchr(input.data, '\0', input.size));
        REQUIRE(err.line > 0 && err.column > 0);
    }
    json_decref(theirs);
    return taken;
}
