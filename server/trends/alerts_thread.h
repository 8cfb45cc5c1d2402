/* The background work of finding change points in the series that have changed. What is left to do
 * is in the database, so a restart loses none of it. Wake it after a series has changed. */
#ifndef KG_TRENDS_ALERTS_THREAD_H
#define KG_TRENDS_ALERTS_THREAD_H

#include "server/background.h"

/* The context is the kg_database. */
kg_round_fn kg_alerts_thread_round;

#endif
