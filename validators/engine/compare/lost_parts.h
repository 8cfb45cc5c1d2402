/* A package that drops a whole library loses that library's architectures, and no part is left to
 * say so. Another part says it instead. */
#ifndef KG_ENGINE_COMPARE_LOST_PARTS_H
#define KG_ENGINE_COMPARE_LOST_PARTS_H

#include "validators/engine/model/report.h"

/* For a report that `auto` made. The findings go to `part`, which is one of the report's parts and
 * has been compared. */
void kg_lost_parts_note(const struct kg_report *report, const struct kg_report *baseline,
                        struct kg_report *part);

#endif
