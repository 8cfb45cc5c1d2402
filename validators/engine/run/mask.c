#include "validators/engine/run/mask.h"

#include <string.h>

#include "validators/engine/model/measurement.h"

/* A message may quote a file, and a report holds up to KG_MAX_FINDINGS of them. */
enum { MAX_TEXT_BYTES = 2000 };

char *kg_masks_publish(const struct kg_masks *masks, const char *text, bool is_path,
                       struct kg_arena *arena)
{
    if (!text)
        return NULL;
    for (size_t i = 0; masks && i < masks->list.count; i++) {
        const struct kg_mask *mask = &masks->list.items[i];
        text = mask->apply(mask->context, text, is_path, arena);
    }
    char *valid = kg_text_sanitise(arena, text, strlen(text));
    if (!is_path && strlen(valid) > MAX_TEXT_BYTES) {
        size_t end = MAX_TEXT_BYTES - strlen("...");
        while ((valid[end] & 0xc0) == 0x80)
            end--;
        memcpy(valid + end, "...", sizeof "...");
    }
    return valid;
}

/* Gives a new reference. */
static json_t *masked_json(const struct kg_masks *masks, json_t *json, struct kg_arena *arena)
{
    const char *key;
    json_t *item;
    size_t i;

    if (json_is_string(json))
        return json_string(kg_masks_publish(masks, json_string_value(json), false, arena));
    if (!json_is_object(json) && !json_is_array(json))
        return json_incref(json);
    json_t *copy = json_is_object(json) ? json_object() : json_array();
    json_object_foreach(json, key, item)
    {
        json_object_set_new(copy, kg_masks_publish(masks, key, true, arena),
                            masked_json(masks, item, arena));
    }
    json_array_foreach(json, i, item) json_array_append_new(copy, masked_json(masks, item, arena));
    return copy;
}

static void mask_name(const struct kg_masks *masks, const char **name, struct kg_arena *arena)
{
    const char *masked = kg_masks_publish(masks, *name, true, arena);

    *name = masked && strlen(masked) > KG_MAX_NAME_BYTES ? KG_REDACTED : masked;
}

static void mask_result_file(const struct kg_masks *masks, struct kg_result_file *file,
                             struct kg_arena *arena)
{
    mask_name(masks, &file->branch, arena);
    mask_name(masks, &file->commit, arena);
    for (size_t i = 0; i < KG_ATTRIBUTES; i++)
        mask_name(masks, &file->attributes[i], arena);
    for (size_t i = 0; i < file->measurements.count; i++) {
        struct kg_measurement *measurement = &file->measurements.items[i];
        mask_name(masks, &measurement->testbed, arena);
        mask_name(masks, &measurement->benchmark, arena);
        mask_name(masks, &measurement->kernel, arena);
        mask_name(masks, &measurement->variant, arena);
        mask_name(masks, &measurement->specialization, arena);
    }
}

void kg_masks_apply_to_results(const struct kg_masks *masks, struct kg_report *report)
{
    json_t *summary = report->summary, *inventory = report->inventory;

    if (!masks || masks->list.count == 0)
        return;
    report->summary = masked_json(masks, summary, &report->arena);
    report->inventory = masked_json(masks, inventory, &report->arena);
    json_decref(summary);
    json_decref(inventory);
    for (size_t i = 0; report->result_files && i < report->result_files->count; i++)
        mask_result_file(masks, &report->result_files->items[i], &report->arena);
}

void kg_masks_release(struct kg_masks *masks)
{
    for (size_t i = 0; i < masks->list.count; i++) {
        if (masks->list.items[i].release)
            masks->list.items[i].release(masks->list.items[i].context);
    }
    kg_arena_free(&masks->arena);
    *masks = (struct kg_masks){ 0 };
}
