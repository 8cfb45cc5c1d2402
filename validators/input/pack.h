/* Packing files and folders as a tar.zst in which a checker finds what it would find here.
 * A link to a file becomes that file, a link to a folder stays a link, and anything else that is
 * neither file nor folder becomes a dangling link. Entries called .git are left out. */
#ifndef KG_INPUT_PACK_H
#define KG_INPUT_PACK_H

#include "validators/base/map.h"
#include "validators/input/tar.h"

/* Set the members before the blank line, and leave the rest zero. Its memory is the arena's. */
struct kg_pack {
    struct kg_arena *arena;
    /* Whether to take along a folder that only a link leads to. If not, it arrives with only
     * the files that `takes_linked_file` accepts, which may be NULL. */
    bool takes_linked_folders;
    bool (*takes_linked_file)(const struct kg_tree *folder, const char *name);
    struct kg_watcher watcher;
    struct kg_texts first; /* names that go before the others, with all below them */
    /* Optional. If it appends anything, that is packed in place of the file. */
    void (*excerpt)(const struct kg_tree *file, struct kg_buffer *out);

    struct kg_tar_entries entries; /* a link to a folder has no `link` until its place is known */
    KG_VECTOR(struct kg_pack_root) roots;
    struct kg_map names; /* what each name in the archive is */
    unsigned spare_count;
};

/* Adds a file or folder, following it if it is a link; one that is absent or dangling stays so.
 * *name is where it should go. That is changed if it is NULL or has been taken by a link. */
enum kg_result kg_pack_add(struct kg_pack *pack, const struct kg_tree *tree, const char **name,
                           struct kg_error *err);

/* Writes the archive; fd stays the caller's. Unlike a tree's, these messages name the file. */
enum kg_result kg_pack_write(struct kg_pack *pack, int fd, struct kg_error *err);

#endif
