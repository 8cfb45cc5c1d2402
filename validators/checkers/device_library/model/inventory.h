/* Tells the engine what a library serves, so that a comparison can see what a release has lost. */
#ifndef KG_DEVICE_LIBRARY_MODEL_INVENTORY_H
#define KG_DEVICE_LIBRARY_MODEL_INVENTORY_H

#include "validators/checkers/device_library/model/library.h"

/* Call it once the masters have been followed. */
void kg_library_stock_note(const struct kg_library *library);

#endif
