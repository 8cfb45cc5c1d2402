/* How a file is packed, told by its content; and what its name says about that. */
#ifndef KG_INPUT_PACKING_H
#define KG_INPUT_PACKING_H

#include "validators/input/tree.h"

enum kg_packing {
    KG_NOT_PACKED,
    KG_PACKED_TAR, /* plain or compressed; also a compressed cpio */
    KG_PACKED_ZIP,
    KG_PACKED_7Z,
    KG_PACKED_DEB,
    KG_PACKED_RPM,
    KG_PACKED_ALONE,   /* one compressed file that is no tar, or whose start cannot be read */
    KG_PACKED_FOREIGN, /* a format that is not opened here, such as RAR */
};

enum kg_packing kg_packing_of(int fd);
/* A folder, or a file that cannot be read, is not packed. */
enum kg_packing kg_packing_at(const struct kg_tree *tree, const char *name);
/* What the format of a KG_PACKED_FOREIGN file is called. */
const char *kg_packing_foreign_name(int fd);

/* The name's length without a last suffix such as .gz. */
size_t kg_packing_stem_length(const char *name);
/* Whether the name ends as an archive's or a package's does. */
bool kg_packing_names_archive(const char *name);
/* Whether the name is that of a data format which is a zip inside, such as .npz or .jar. */
bool kg_packing_names_data(const char *name);
/* Whether a file that lies among others may hide something to check: it is an archive, it is named
 * like one, or it is compressed JSON or YAML. */
bool kg_packing_hides_files(const struct kg_tree *tree, const char *name);

#endif
