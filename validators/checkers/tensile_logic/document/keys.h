/* The few keys of a solution that any rule reads. Each has a slot, so that a solution, which has
 * some 250 keys, is looked through once. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_KEYS_H
#define KG_TENSILE_LOGIC_DOCUMENT_KEYS_H

#include <string.h>

#include "validators/formats/node.h"

/* The first slots; the keys whose types the tables give follow them. */
enum kg_logic_key {
    /* These two are also looked up in each entry, where the lowest slots come first. */
    KG_KEY_INDEX,
    KG_KEY_UID,
    KG_KEY_BF16_1K,
    KG_KEY_BLOCK,
    KG_KEY_CUSTOM_KERNEL,
    KG_KEY_CUSTOM_NAME,
    KG_KEY_ENABLE,
    KG_KEY_ENABLE_XDL,
    KG_KEY_INPUTS,
    KG_KEY_INPUTS_METADATA,
    KG_KEY_INSTRUCTION,
    KG_KEY_ISA,
    KG_KEY_LANGUAGE,
    KG_KEY_LOAD_WIDTH,
    KG_KEY_M,
    KG_KEY_N,
    KG_KEY_K,
    KG_KEY_B,
    KG_KEY_BM,
    KG_KEY_NAME,
    KG_KEY_NO_REJECT,
    KG_KEY_PROBLEM_TYPE,
    KG_KEY_SOURCE_SWAP,
    KG_KEY_VALID,
    KG_KEY_WAVE_GROUP,
    KG_KEY_WAVE_TILE,
    KG_KEY_WAVEFRONT,
    KG_KEY_WORK_GROUP,
    KG_KEY_XCC,
    KG_KEY_FIXED_COUNT,
};

/* The table is sparse, so that looking up any other key mostly ends at an empty bucket. */
enum { KG_LOGIC_MAX_KEYS = 1000, KG_LOGIC_BUCKET_BITS = 13 };

struct kg_logic_keys {
    size_t count;
    struct {
        const char *text;
        size_t length;
    } names[KG_LOGIC_MAX_KEYS];
    uint16_t buckets[1 << KG_LOGIC_BUCKET_BITS]; /* a slot plus 1, or 0 */
};

/* The first bucket to try for a name. */
static inline size_t kg_logic_keys_hash(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    uint32_t head, tail;

    if (length < sizeof head)
        return length ? (bytes[0] << 5 ^ bytes[length - 1]) % (1 << KG_LOGIC_BUCKET_BITS) : 0;
    memcpy(&head, text, sizeof head);
    memcpy(&tail, text + length - sizeof tail, sizeof tail);
    return (((uint64_t)tail << 32 | head) + length) * 0x9e3779b97f4a7c15U >>
           (64 - KG_LOGIC_BUCKET_BITS);
}

/* The bucket that holds a name, or the empty one where it would go. */
static inline size_t kg_logic_keys_bucket(const struct kg_logic_keys *keys, size_t bucket,
                                          const char *text, size_t length)
{
    for (; keys->buckets[bucket]; bucket = (bucket + 1) % KG_COUNT(keys->buckets)) {
        size_t slot = keys->buckets[bucket] - 1U;
        if (keys->names[slot].length == length && memcmp(keys->names[slot].text, text, length) == 0)
            break;
    }
    return bucket;
}

/* For a zeroed struct. */
void kg_logic_keys_init(struct kg_logic_keys *keys);
/* Finds or makes the slot of a name, which is borrowed. False when there is no room. */
bool kg_logic_keys_add(struct kg_logic_keys *keys, const char *name, size_t *slot);

/* Overwrites values[slot] for each of the keys that the mapping has. */
void kg_logic_keys_gather(const struct kg_logic_keys *keys, const struct kg_node *map,
                          const struct kg_node **values);
/* Overwrites values[slot] for each slot that `layer` fills. */
void kg_logic_keys_overlay(const struct kg_logic_keys *keys, const struct kg_node *const *layer,
                           const struct kg_node **values);
/* The approximate size of the values. */
uint64_t kg_logic_keys_value_bytes(const struct kg_logic_keys *keys,
                                   const struct kg_node *const *values);

#endif
