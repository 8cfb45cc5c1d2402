/* The steps of kg_library_read that have files of their own. */
#ifndef KG_DEVICE_LIBRARY_MODEL_PRIVATE_H
#define KG_DEVICE_LIBRARY_MODEL_PRIVATE_H

#include "validators/checkers/device_library/model/library.h"

/* Once the masters are read, this marks the shards that no selected GPU reaches, so that they and
 * their code objects are not opened. */
void kg_lookup_leave_out_others(struct kg_library *library, struct kg_library_folder *folder);
/* Before anything is read, does the same for a TensileLibrary.dat that no selected GPU opens. */
void kg_lookup_leave_out_shared_master(struct kg_library *library,
                                       struct kg_library_folder *folder);
/* Fills the folder's `archs`, and reports the shards and code objects that are missing. */
void kg_lookup_masters(struct kg_library *library, struct kg_library_folder *folder);
/* Tells the engine what the library serves, so that a comparison can see what a release has lost.
 */
void kg_library_add_inventory(const struct kg_library *library);

#endif
