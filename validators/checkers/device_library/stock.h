/* Tells the engine what a library serves, so that a comparison can see what a release has lost. */
#ifndef KG_DEVICE_LIBRARY_STOCK_H
#define KG_DEVICE_LIBRARY_STOCK_H

#include "validators/checkers/device_library/library.h"

/* Call it once the masters have been followed. */
void kg_library_stock_note(const struct kg_library *library);

#endif
