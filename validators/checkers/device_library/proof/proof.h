/* The load proof, which shows that a library will load and find each of its kernels. */
#ifndef KG_DEVICE_LIBRARY_PROOF_PROOF_H
#define KG_DEVICE_LIBRARY_PROOF_PROOF_H

#include "validators/checkers/device_library/model/library.h"

/* Applies the library.* rules to a library that has been read. */
void kg_library_prove(struct kg_library *library);

#endif
