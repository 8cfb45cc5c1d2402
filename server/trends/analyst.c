#include "server/trends/analyst.h"

struct kg_analyst *kg_analyst_start(struct kg_database *database)
{
    (void)database;
    return NULL;
}

void kg_analyst_wake(struct kg_analyst *analyst)
{
    (void)analyst;
}

void kg_analyst_stop(struct kg_analyst *analyst)
{
    (void)analyst;
}
