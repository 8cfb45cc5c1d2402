#include "server/store/measurements.h"

void kg_store_add_measurements(struct kg_store *store, const struct kg_queued *request,
                               const struct kg_run *run, const struct kg_result_files *files)
{
    (void)store, (void)request, (void)run, (void)files;
}

void kg_store_exclude_measurements(struct kg_store *store, int64_t run, bool excluded)
{
    (void)store, (void)run, (void)excluded;
}

void kg_store_delete_measurements(struct kg_store *store, int64_t run)
{
    (void)store, (void)run;
}
