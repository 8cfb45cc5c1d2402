/* Opens the files of a library. */
#ifndef KG_DEVICE_LIBRARY_MODEL_READ_H
#define KG_DEVICE_LIBRARY_MODEL_READ_H

#include "validators/checkers/device_library/model/library.h"

/* Reads the files in parallel and follows the masters. It reports what is damaged or missing. With
 * every extra rule off and no workload it opens nothing, and knows the architectures by file names
 * alone. */
void kg_library_read(struct kg_library *library);
/* The caller closes source->fd. */
enum kg_result kg_library_open(const struct kg_library *library, const struct kg_library_file *file,
                               struct kg_content_source *source, struct kg_error *err);
/* Reads the name from the catalog again, since only its hash is kept. */
const char *kg_library_kernel_name(const struct kg_library *library,
                                   const struct kg_library_file *catalog,
                                   const struct kg_solution *solution);

#endif
