/* libarchive passes over an RPM's headers. Their digests are the only check on a payload that is
 * uncompressed or, as rpmbuild writes zstd, has no checksum of its own. */
#ifndef KG_INPUT_RPM_H
#define KG_INPUT_RPM_H

#include "validators/base/error.h"

/* Compares the header and the payload with their SHA-256 digests, where the package has them.
 * It also refuses a payload that libarchive cannot read. */
enum kg_result kg_rpm_verify(int fd, struct kg_error *err);

#endif
