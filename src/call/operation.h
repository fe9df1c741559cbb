/* Each operation as a row of data: which views it reads and writes, and how it communicates. */
#ifndef GW_CALL_OPERATION_H
#define GW_CALL_OPERATION_H

#include "mpi/awareness.h"
#include "mpi/module.h"

enum side { SEND, RECV, SIDES };

enum shape {
    SHAPE_NONE,
    SHAPE_ONE,    /* one block */
    SHAPE_EQUAL,  /* a view with an equal block for each rank */
    SHAPE_VARIED, /* a view with a count and a start for each rank */
    SHAPE_LIST    /* a view for each rank */
};

enum where { EVERYWHERE, AT_ROOT, OFF_ROOT };

struct operation {
    enum collective kind;
    enum call_class class;
    struct {
        enum shape shape;
        enum where where;
    } sides[SIDES];
    bool synchronous; /* a send that completes only once it has been matched */
    bool neighbours;  /* its blocks are for the topology's dests and sources, not for all ranks */
    bool plain;       /* the caller calls MPI, and has made this row for that one call */
    bool from_self;   /* a plain call that may receive a message from its own rank */
};

extern const struct operation operation_exchange; /* a plan: messages of known lengths */
extern const struct operation operation_copy;     /* a put or a get: the sides share one wire */

#define ROW(name, ...) extern const struct operation operation_##name;
#include "call/operations.def"

/* The name of the first operation of that kind. */
const char *operation_name(enum collective kind);

static inline bool operation_is_collective(const struct operation *operation)
{
    return operation->class != CLASS_P2P;
}

static inline bool operation_reduces(const struct operation *operation)
{
    return operation->class >= CLASS_REDUCE;
}

static inline bool operation_has_root(const struct operation *operation)
{
    return operation->sides[SEND].where != EVERYWHERE || operation->sides[RECV].where != EVERYWHERE;
}

/* The shape of one side on the root, or on another rank. */
static inline enum shape operation_shape_at(const struct operation *operation, enum side side,
                                            bool is_root)
{
    enum where where = operation->sides[side].where;
    return where == (is_root ? OFF_ROOT : AT_ROOT) ? SHAPE_NONE : operation->sides[side].shape;
}

/* The more general of its two shapes. Up to SHAPE_EQUAL, every rank knows every block's size. */
static inline enum shape operation_shape(const struct operation *operation)
{
    return MAX(operation->sides[SEND].shape, operation->sides[RECV].shape);
}

/* Whether it is at most one message each way, which may be shorter than the view. */
static inline bool operation_is_message(const struct operation *operation)
{
    return operation->class == CLASS_P2P && operation_shape(operation) == SHAPE_ONE;
}

#endif
