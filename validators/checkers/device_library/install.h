/* Where a library is installed, and the host library beside it. A host library lies in a folder X,
 * and its kernel files in X/PRODUCT/library, or on Debian in X/PRODUCT/VERSION/library. */
#ifndef KG_DEVICE_LIBRARY_INSTALL_H
#define KG_DEVICE_LIBRARY_INSTALL_H

#include "validators/engine/run/task.h"
#include "validators/formats/binary/shared_library.h"

struct kg_install {
    const char *product; /* rocblas, hipblaslt or hipsparselt; NULL if the path names none */
    struct kg_tree library, product_folder, host_folder;
    bool is_searched; /* the runtime looks in it, since it is called `library` */
};

struct kg_host {
    const char *name;   /* of its file; NULL if there is no host library */
    const char *damage; /* why it will not load, or NULL */
    bool has_loader;    /* its strings tell which keys and names its loader knows */
    struct kg_shared_library content;
};

struct kg_install kg_install_of(const struct kg_tree *library, struct kg_arena *arena);
/* Finds and reads the host library that loads this library. */
struct kg_host kg_install_host(const struct kg_install *install, struct kg_arena *arena);
/* Gives the names of the host libraries beside this one that have no kernel folder. Of several
 * libraries in one place, only one gives them, and none does if they lie above the run's target. */
struct kg_texts kg_install_hosts_without_kernels(const struct kg_install *install,
                                                 const struct kg_task *task,
                                                 struct kg_arena *arena);

/* The compiler inlines a string of up to this many bytes, so its absence means nothing. */
enum { KG_MAX_INLINED_BYTES = 8 };
/* Whether some string of the host library ends so. The linker merges strings that end alike. */
bool kg_host_has_string(const struct kg_host *host, const char *text);
bool kg_host_mentions(const struct kg_host *host, const char *text);

/* These serve the members of a checker's row that have their names. */
void kg_install_companions(const struct kg_tree *library, const struct kg_task *task,
                           struct kg_arena *arena, struct kg_texts *paths);
const char *kg_install_outermost_folder(const struct kg_tree *library, struct kg_arena *arena);
void kg_install_excerpt(const struct kg_tree *file, struct kg_buffer *out);

#endif
