#ifndef KG_BENCHMARK_NOISE_CHECKER_H
#define KG_BENCHMARK_NOISE_CHECKER_H

#include "validators/engine/checker.h"

extern const struct kg_checker kg_noise_checker;

#endif
