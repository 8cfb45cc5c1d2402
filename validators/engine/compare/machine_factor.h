/* The machine factor: how far all the series of one run moved together. On a shared runner that is
 * most of their scatter.
 *
 * A shift is the logarithm of a time over its series' usual level, or NaN where there is none. */
#ifndef KG_ENGINE_COMPARE_MACHINE_FACTOR_H
#define KG_ENGINE_COMPARE_MACHINE_FACTOR_H

#include "validators/base/memory.h"

/* Among fewer series, a change to one or two of them would pass for the machine's. */
enum { KG_FEWEST_FOR_MACHINE = 5 };

/* The median of the shifts, or NaN if too few are known. It overwrites them. */
double kg_machine_factor(double *shifts, size_t count);

/* Whether the factor accounts for at least half of a shift. A factor of NaN accounts for none. */
bool kg_machine_explains(double factor, double shift);

#endif
