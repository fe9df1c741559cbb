/* The axes of the matrix, the names of its cases, and the choice of cases that covers it. */
#ifndef MATRIX_CASES_H
#define MATRIX_CASES_H

#include "operations.h"

typedef enum axis {
    MODE,
    TYPE,
    OPERATOR,
    RANKS, /* one less than their number */
    SIZE,
    SEND_LAYOUT,
    RECV_LAYOUT,
    SEND_MEMORY, /* counted from GW_MEMORY_HOST */
    RECV_MEMORY,
    PEERS,
    BLOCKS,
    CHUNKS,
    ROUTE,
    PROTOCOL,
    STREAM,
    HOLDER,
    PLACE,
    TOPOLOGY,
    AXES
} axis;

enum { EMPTY, SINGLE, SHORT, MEDIUM, LONG };
enum { ALIKE, UNLIKE }; /* whether the other ranks take rank 0's layouts, memories and route */
enum { EVEN, UNEVEN, SOME_EMPTY, GAPS, REORDERED };
enum { WHOLE, CHUNKED };
enum { AUTO, DIRECT, PACKED, STAGED, ROUTES };
enum {
    ANY_PROTOCOL,
    BY_EXCHANGE,
    BY_MPI,
    BY_HEAP,
    BY_RCCL,
    PROTOCOLS,
    BY_AGREEMENT /* never asked for */
};
enum { NO_STREAM, NULL_STREAM, OWN_STREAM, LATE_STREAM, ALL_STREAMS };
enum { HANDLE, BORROWED, DETECTED }; /* how a view names its memory */
enum { OPEN_GRID, CYLINDER, TORUS, MULTIGRAPH, ONE_EDGE, TOPOLOGIES };

/*
 * Where the views lie. From SAME_PLACE on they are contiguous and in a heap, so that the heap
 * protocol could use them as they are: at one offset, at one for each rank, or on some ranks only.
 */
enum { OUTSIDE, IN_HEAP, SAME_PLACE, SHIFTED, SOME_RANKS };

enum { UNUSED = -1 };

typedef struct matrix_case {
    const operation *operation;
    bool in_place;
    int on[AXES]; /* the value on each axis, or UNUSED where the operation has no such axis */
} matrix_case;

/** BY_HEAP or BY_RCCL to cover that protocol alone. ANY_PROTOCOL covers the other three. */
extern int protocol_covered;

static inline bool case_has(const matrix_case *c, int traits)
{
    return (c->operation->traits & traits) != 0;
}

/** Whether it is a collective among all ranks. Only those have protocols and chunks. */
static inline bool case_is_global(const matrix_case *c)
{
    return c->operation->flow != RING && c->operation->flow != EDGES;
}

/** The name of `value` on an axis, or null beyond its last. */
const char *value_name(axis which, int value);

/** The name of a case, or of its operation alone. Both are valid until the next call. */
const char *case_name(const matrix_case *c);
const char *case_group(const matrix_case *c);

/** The case that case_name calls `name`; false if there is none. */
bool case_parse(const char *name, matrix_case *c);

/**
 * Visit cases of one operation until each value on each axis has been seen, and with `in_pairs`
 * until it has been seen with each value on each other axis. A `seed` gives the same cases on every
 * rank.
 */
void cases_cover(const operation *row, bool in_place, bool in_pairs, uint64_t seed,
                 void (*visit)(const matrix_case *c));

#endif
