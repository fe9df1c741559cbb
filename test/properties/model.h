/*
 * Random steps of a program, and what each does to the arrays of all ranks if it runs alone and to
 * its end. Every rank works out the same, with no library.
 */
#ifndef TEST_MODEL_H
#define TEST_MODEL_H

#include "chance.h"

typedef enum step_kind {
    FILL, /* a kernel writes an array */
    LOOK, /* a kernel reads one */
    SPLIT,
    SEND,
    SHIFT,
    PLAN,
    BARRIER, /* from here on they are collectives */
    BCAST,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    ALLTOALLV,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    SCAN,
    EXSCAN,
    STEP_KINDS
} step_kind;

typedef enum step_operator { ADD, LARGEST, COMPOSE, OPERATORS } step_operator;

/* The first half of the arrays hold one block of u32, and the others one for each rank. */
enum { ARRAYS = 8, COMMS = 3, TAGS = 2 };

typedef struct step {
    step_kind kind;
    int comm;
    int from, to; /* arrays; the same for in place */
    int root;     /* also the sender of SEND */
    int distance; /* from a sender to its receiver, round the ring */
    int tag;
    step_operator op;
    int runs;
    uint64_t salt;
} step;

typedef struct model {
    int64_t block;
    int members[COMMS][MAX_RANKS]; /* their ranks in the world */
    uint32_t *values[MAX_RANKS][ARRAYS];
} model;

model model_new(chance *c);
void model_free(model *m);
int64_t model_count(const model *m, int array);
int model_rank(const model *m, int comm);

/** Calls often come in bursts between the same ranks, where only their order tells them apart. */
step random_step(chance *c, const step *previous);
const char *step_name(const step *s);

/** How many elements ALLTOALLV moves each way between two ranks, from the start of their blocks. */
int64_t step_count(const model *m, const step *s, int a, int b);

/** One run of the step. */
void model_apply(model *m, const step *s);

/** Associative, but not commutative. */
uint32_t compose(uint32_t first, uint32_t second);

#endif
