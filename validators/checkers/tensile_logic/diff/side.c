#include "validators/checkers/tensile_logic/diff/private.h"

#include "validators/checkers/tensile_logic/document/sidecar.h"
#include "validators/checkers/tensile_logic/document/structure.h"
#include "validators/formats/builder.h"

void kg_logic_diff_note_files(const struct kg_logic_run *run)
{
    struct kg_check *check = run->check;
    struct kg_logic_side *side = kg_arena_alloc(check->arena, 1, sizeof *side);

    *side = (struct kg_logic_side){ check->target, run->tables, .masks = kg_check_masks(check) };
    for (size_t i = 0; i < run->files.count; i++) {
        const struct kg_logic_file *file = &run->files.items[i];
        if (file->counts.files)
            KG_PUSH(check->arena, &side->files,
                    (struct kg_logic_side_file){ file->path, file->name, file->content,
                                                 .was_read = file->was_read });
    }
    check->report->side = side;
}

bool kg_logic_side_load(const struct kg_logic_side *side, const struct kg_logic_side_file *file,
                        struct kg_scratch *scratch, struct kg_logic_document *document)
{
    struct kg_arena *arena = &scratch->arena;
    struct kg_error unused; /* the check has reported it */

    kg_arena_reset(arena);
    return file->was_read &&
           kg_tree_read(&side->target, file->name, KG_MAX_DOCUMENT_BYTES, &scratch->file,
                        &unused) == KG_OK &&
           kg_logic_document_load_whole(&scratch->file, side->tables, arena, document, &unused) ==
               KG_OK &&
           !kg_logic_structure_check_form(document, arena).message &&
           kg_logic_sidecar_attach(&side->target, file->name, document, arena, &unused) !=
               KG_FAILED;
}

json_t *kg_logic_side_text(const struct kg_logic_pair *pair, const char *text)
{
    if (!text)
        return json_null();
    text = kg_masks_publish(pair->old_side->masks, text, false, pair->arena);
    return json_string(kg_masks_publish(pair->new_side->masks, text, false, pair->arena));
}
