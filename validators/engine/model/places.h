/* The places that one error stands for, such as the rows of a table. They tell a fault that was
 * there before from one that has taken the place of another. */
#ifndef KG_ENGINE_MODEL_PLACES_H
#define KG_ENGINE_MODEL_PLACES_H

#include "validators/base/arena.h"

struct kg_place {
    uint64_t key;    /* from kg_place_key */
    uint64_t origin; /* the key that it had before its subject was first renamed */
    uint32_t line;   /* 0 for none */
    /* What is wrong there. It may be NULL, and it is not stored. */
    const char *message;
};

struct kg_places {
    struct kg_place *items;
    size_t count, capacity;
};

/* A finding's later places need no message of their own, which bounds the memory. */
enum { KG_MAX_DESCRIBED_PLACES = 1000 };

/* `subject` is what holds the place, such as a solution's name, or NULL. `detail` tells the places
 * of one subject apart. Neither may change with lines or order. */
uint64_t kg_place_key(const char *subject, const char *detail);
/* kg_digest_short of that subject, or 0 if it had none. */
uint32_t kg_place_subject(uint64_t key);

void kg_places_add(struct kg_places *places, struct kg_arena *arena, uint64_t key, uint32_t line,
                   const char *message);

/* In these, NULL stands for no places. Reports and the database hold the text. */
struct kg_places *kg_places_copy(const struct kg_places *places, struct kg_arena *arena);
const char *kg_places_encode(const struct kg_places *places, struct kg_arena *arena);
struct kg_places *kg_places_decode(const char *text, struct kg_arena *arena);
bool kg_places_equal(const struct kg_places *a, const struct kg_places *b);
/* Whether each of the places is among the known ones, under its present key or its first. */
bool kg_places_are_among(const struct kg_places *places, const struct kg_places *known);

#endif
