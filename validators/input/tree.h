/* The only way that checkers reach files. Every path resolves inside a boundary folder: a link
 * that leaves it reads as dangling. All functions are safe to call from several threads.
 * A `name` is relative to the tree, and "." is the tree itself. No message holds a path. */
#ifndef KG_INPUT_TREE_H
#define KG_INPUT_TREE_H

#include "validators/base/text.h"

/* A file or folder inside a boundary. The strings are borrowed. */
struct kg_tree {
    const char *boundary; /* absolute and free of links; "/" confines nothing */
    const char *path;     /* relative to the boundary */
    /* Paths that count as outside the boundary, absolute and free of links; or NULL. */
    const struct kg_texts *excluded;
};

enum kg_kind { KG_ABSENT, KG_FILE, KG_FOLDER, KG_SPECIAL };

struct kg_entry {
    const char *name;
    enum kg_kind kind; /* after following links; KG_ABSENT for a dangling one */
    bool is_link;
    const char *failure; /* from a walk: why this folder could not be listed, or NULL */
};

struct kg_entries {
    struct kg_entry *items;
    size_t count, capacity;
};

/* Zero bytes after the text of kg_tree_read, so that a scanner may load whole words. */
enum { KG_READ_PADDING = 128 };

/* A path as the user gave it, absolute or from the working folder, with no confinement. */
struct kg_tree kg_tree_local(struct kg_arena *arena, const char *path);
struct kg_tree kg_tree_at(const struct kg_tree *tree, struct kg_arena *arena, const char *name);
/* False at the boundary. */
bool kg_tree_parent(const struct kg_tree *tree, struct kg_arena *arena, struct kg_tree *parent);
/* The tree's own name; "" for the boundary itself. */
const char *kg_tree_name(const struct kg_tree *tree);

/* Whether a real path is at or below one of tree->excluded. */
bool kg_tree_excludes(const struct kg_tree *tree, const char *real_path);

enum kg_kind kg_tree_kind(const struct kg_tree *tree, const char *name);
/* As kg_tree_kind, but a dangling link or a lack of permission also counts. */
bool kg_tree_has_entry(const struct kg_tree *tree, const char *name);

/* A folder's entries, sorted bytewise. */
enum kg_result kg_tree_list(const struct kg_tree *tree, const char *name, struct kg_arena *arena,
                            struct kg_entries *entries, struct kg_error *err);
/* Every entry at any depth, named relative to the tree and sorted bytewise. Links to folders are
 * listed but not entered. A folder that cannot be listed has `failure` set: report it. */
enum kg_result kg_tree_walk(const struct kg_tree *tree, struct kg_arena *arena,
                            struct kg_entries *entries, struct kg_error *err);
/* The same, and it also lists those of `files` that lie below the tree, though they are not on the
 * disk. They are relative to the boundary. It takes NULL. */
enum kg_result kg_tree_walk_with(const struct kg_tree *tree, const struct kg_texts *files,
                                 struct kg_arena *arena, struct kg_entries *entries,
                                 struct kg_error *err);

/* Opens a regular file; the caller closes *fd. KG_NOT_FOUND also sets *err. */
enum kg_result kg_tree_open(const struct kg_tree *tree, const char *name, int *fd, uint64_t *size,
                            struct kg_error *err);
/* Replaces *content with the whole file; one over max_bytes fails. KG_NOT_FOUND also sets *err. */
enum kg_result kg_tree_read(const struct kg_tree *tree, const char *name, uint64_t max_bytes,
                            struct kg_buffer *content, struct kg_error *err);
/* The same for at most the first max_bytes of a file of any size. */
enum kg_result kg_tree_read_start(const struct kg_tree *tree, const char *name, uint64_t max_bytes,
                                  struct kg_buffer *content, struct kg_error *err);

#endif
