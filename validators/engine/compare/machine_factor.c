#include "validators/engine/compare/machine_factor.h"

#include <math.h>

#include "validators/base/statistics.h"

double kg_machine_factor(double *shifts, size_t count)
{
    size_t known = 0;

    for (size_t i = 0; i < count; i++) {
        if (isfinite(shifts[i]))
            shifts[known++] = shifts[i];
    }
    return known < KG_FEWEST_FOR_MACHINE ? NAN : kg_statistics_median(shifts, known);
}

bool kg_machine_explains(double factor, double shift)
{
    return factor * shift > 0 && fabs(factor) >= fabs(shift) / 2;
}
