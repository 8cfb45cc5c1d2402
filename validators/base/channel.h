/* A queue between threads that holds a limited number of items, all of one size. */
#ifndef KG_BASE_CHANNEL_H
#define KG_BASE_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

struct kg_channel;

struct kg_channel *kg_channel_new(size_t capacity, size_t item_size);
/* Copies the item in, and waits while there is no room. */
void kg_channel_send(struct kg_channel *channel, const void *item);
/* Waits for the oldest item. False once the channel is closed and empty. */
bool kg_channel_receive(struct kg_channel *channel, void *item);
/* The same, but false at once if it is empty. */
bool kg_channel_try_receive(struct kg_channel *channel, void *item);
/* Says that nothing more will be sent. */
void kg_channel_close(struct kg_channel *channel);
void kg_channel_free(struct kg_channel *channel);

#endif
