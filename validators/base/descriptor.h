#ifndef KG_BASE_DESCRIPTOR_H
#define KG_BASE_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

/* Writes all of the bytes. A failure leaves errno set. */
bool kg_descriptor_write(int fd, const void *bytes, size_t size);

#endif
