#include "validators/base/channel.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/memory.h"

struct kg_channel {
    size_t capacity, item_size;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t has_room, has_item;
    size_t sent, received;
    bool is_closed;
    char items[];
};

struct kg_channel *kg_channel_new(size_t capacity, size_t item_size)
{
    struct kg_channel *channel = kg_memory_alloc(1, sizeof *channel + capacity * item_size);

    channel->capacity = capacity;
    channel->item_size = item_size;
    pthread_mutex_init(&channel->lock, NULL);
    pthread_cond_init(&channel->has_room, NULL);
    pthread_cond_init(&channel->has_item, NULL);
    return channel;
}

static char *place_of(struct kg_channel *channel, size_t number)
{
    return channel->items + number % channel->capacity * channel->item_size;
}

void kg_channel_send(struct kg_channel *channel, const void *item)
{
    pthread_mutex_lock(&channel->lock);
    while (channel->sent - channel->received == channel->capacity)
        pthread_cond_wait(&channel->has_room, &channel->lock);
    memcpy(place_of(channel, channel->sent++), item, channel->item_size);
    pthread_mutex_unlock(&channel->lock);
    pthread_cond_signal(&channel->has_item);
}

static bool receive(struct kg_channel *channel, void *item, bool waits)
{
    pthread_mutex_lock(&channel->lock);
    while (waits && channel->sent == channel->received && !channel->is_closed)
        pthread_cond_wait(&channel->has_item, &channel->lock);
    bool has_item = channel->sent > channel->received;
    if (has_item)
        memcpy(item, place_of(channel, channel->received++), channel->item_size);
    pthread_mutex_unlock(&channel->lock);
    pthread_cond_signal(&channel->has_room);
    return has_item;
}

bool kg_channel_receive(struct kg_channel *channel, void *item)
{
    return receive(channel, item, true);
}

bool kg_channel_try_receive(struct kg_channel *channel, void *item)
{
    return receive(channel, item, false);
}

void kg_channel_close(struct kg_channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    channel->is_closed = true;
    pthread_mutex_unlock(&channel->lock);
    pthread_cond_broadcast(&channel->has_item);
}

void kg_channel_free(struct kg_channel *channel)
{
    pthread_cond_destroy(&channel->has_item);
    pthread_cond_destroy(&channel->has_room);
    pthread_mutex_destroy(&channel->lock);
    free(channel);
}
