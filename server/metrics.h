/* What the daemon has done since it started, in Prometheus' text format. */
#ifndef KG_SERVER_METRICS_H
#define KG_SERVER_METRICS_H

#include "validators/base/buffer.h"

struct kg_metrics *kg_metrics_new(void);
void kg_metrics_free(struct kg_metrics *metrics);

/* No label is a client's text, so there are only so many, and none needs escaping. */
void kg_metrics_count_request(struct kg_metrics *metrics, const char *method, const char *route,
                              unsigned status, double seconds);
void kg_metrics_count_run(struct kg_metrics *metrics, const char *checker, const char *status,
                          double seconds);

void kg_metrics_write(struct kg_metrics *metrics, struct kg_buffer *out);
/* The lines before a gauge's samples. */
void kg_metrics_begin_gauge(struct kg_buffer *out, const char *name, const char *help);
/* Appends a client's text as a label's value, without the quotes around it. */
void kg_metrics_append_label(struct kg_buffer *out, const char *text);
/* `name` may end in labels. */
void kg_metrics_write_gauge(struct kg_buffer *out, const char *name, const char *help,
                            int64_t value);

#endif
