#include "validators/checkers/device_library/catalog/mapping.h"

#include "validators/checkers/device_library/catalog/catalog.h"

/* Negative for a key that is no index. */
static int64_t index_of_key(struct kg_msgpack_token key)
{
    char digits[KG_MSGPACK_MAX_TEXT];
    int64_t index = -1;

    if (key.type == KG_MSGPACK_INTEGER)
        return key.integer <= INT32_MAX ? key.integer : -1;
    if (key.type == KG_MSGPACK_STRING && key.length < sizeof digits &&
        !memchr(key.text, '\0', key.length)) {
        *(char *)mempcpy(digits, key.text, key.length) = '\0';
        kg_text_to_integer(digits, 0, INT32_MAX, &index);
    }
    return index;
}

static int compare_entries(const void *left, const void *right)
{
    const struct kg_mapping_entry *a = left, *b = right;

    if (a->first_index != b->first_index)
        return a->first_index < b->first_index ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

enum kg_result kg_mapping_read(struct kg_msgpack *reader, struct kg_arena *arena,
                               struct kg_mapping *mapping, struct kg_error *err)
{
    struct kg_msgpack_token top = kg_msgpack_next(reader, 0);
    enum kg_result result = KG_OK;

    *mapping = (struct kg_mapping){ 0 };
    if (top.type != KG_MSGPACK_MAP) {
        kg_msgpack_skip(reader, 0, top);
        return kg_error_set(err, "it is %s, not a map", kg_msgpack_type_name(top));
    }
    for (uint32_t i = 0; i < top.length && !reader->failed; i++) {
        int64_t index = index_of_key(kg_msgpack_value(reader, 1));
        struct kg_msgpack_token shard = kg_msgpack_value(reader, 1);
        if (result != KG_OK)
            continue;
        if (index < 0)
            result = kg_error_set(err, "the key of entry %u is not an index from 0 to %d", i + 1,
                                  INT32_MAX);
        else if (shard.type != KG_MSGPACK_STRING ||
                 !kg_catalog_is_plain_name(shard.text, shard.length))
            result = kg_error_set(err, "the value for index %d is not the plain name of a shard",
                                  (int)index);
        else
            KG_PUSH(arena, mapping,
                    (struct kg_mapping_entry){ (int32_t)index, i,
                                               kg_arena_strndup(arena, shard.text, shard.length) });
    }
    KG_SORT(mapping, compare_entries);
    return top.length == 0 ? kg_error_set(err, "it has no entries") : result;
}

const char *kg_mapping_shard(const struct kg_mapping *mapping, int64_t index)
{
    size_t low = 0, high = mapping->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mapping->items[middle].first_index <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? mapping->items[low - 1].shard : NULL;
}
