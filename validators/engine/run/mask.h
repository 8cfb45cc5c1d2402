/* Every text passes through here on its way into a report. The masks that one part of a job adds
 * hold for the parts after it, since a secret is one wherever it shows. */
#ifndef KG_ENGINE_RUN_MASK_H
#define KG_ENGINE_RUN_MASK_H

#include "validators/engine/model/report.h"

/* `apply` is called from several threads; it returns the text itself or a masked copy. `release`,
 * if set, is called when the job is over. */
struct kg_mask {
    const char *(*apply)(void *context, const char *text, bool is_path, struct kg_arena *arena);
    void (*release)(void *context);
    void *context;
};

/* A zeroed struct hides nothing, and neither does NULL. */
struct kg_masks {
    struct kg_arena arena;
    KG_VECTOR(struct kg_mask) list;
};

/* The text masked, as valid UTF-8, and unless it is a path, shortened. NULL gives NULL. */
char *kg_masks_publish(const struct kg_masks *masks, const char *text, bool is_path,
                       struct kg_arena *arena);
/* Masks what a checker that knows of no secrets wrote itself: its summary, inventory and
 * measurements. */
void kg_masks_apply_to_results(const struct kg_masks *masks, struct kg_report *report);
void kg_masks_release(struct kg_masks *masks);

#endif
