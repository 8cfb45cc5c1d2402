/* Statistics of finite values. Each is NaN for too few of them. */
#ifndef KG_BASE_STATISTICS_H
#define KG_BASE_STATISTICS_H

#include "validators/base/memory.h"

struct kg_spread {
    double min, mean, median, p95, max;
};

double kg_statistics_mean(const double *values, size_t count);
/* Of a sample: the divisor is count - 1. */
double kg_statistics_deviation(const double *values, size_t count);

/* These two reorder the values. The median of an even count is the mean of the middle two; p95 is
 * the smallest value that 95% of them do not exceed. */
double kg_statistics_median(double *values, size_t count);
struct kg_spread kg_statistics_spread(double *values, size_t count);

#endif
