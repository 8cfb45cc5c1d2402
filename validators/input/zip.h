/* No checksum covers a zip entry's name, but the name is stored twice. libarchive reads one copy.
 */
#ifndef KG_INPUT_ZIP_H
#define KG_INPUT_ZIP_H

#include "validators/base/error.h"

/* Fails unless every entry in the zip's directory has that name in its own header too. */
enum kg_result kg_zip_verify_names(int fd, struct kg_error *err);

#endif
