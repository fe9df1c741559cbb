/* A buffer argument as Gangway is told of it, and as MPI is once it has a wire. */
#ifndef GW_PMPI_OPERAND_H
#define GW_PMPI_OPERAND_H

#include "pmpi/call.h"

struct operand {
    struct buffer *buffer; /* null if this rank has none, or MPI will refuse the arguments */
    gw_items *items, only;
    int count;
    gw_view view;
    gw_side side;
};

/* This rank's place in a collective. */
struct place {
    int rank, size, peers;
    bool inter;
};

int place_find(const struct call *call, struct place *place);

/* List the blocks of one side of the rule, as `buffer` has them, and find their memory. */
int operand_describe(struct call *call, const struct place *place, enum side side,
                     struct buffer *buffer, struct operand *operand);

static inline bool may_be_on_gpu(const gw_view *view)
{
    return view->memory == GW_MEMORY_AUTO || view->memory >= GW_MEMORY_MANAGED;
}

static inline bool operand_may_be_on_gpu(const struct operand *operand)
{
    return operand->buffer && may_be_on_gpu(&operand->view);
}

int64_t operand_bytes(const struct operand *operand);

/* Make its arguments describe `wire`. */
int operand_move(struct call *call, const struct operand *operand, void *wire);

/* The memory of the first byte of `type` at `address`, or GW_MEMORY_AUTO if it may be several. */
gw_status buffer_locate(const void *address, MPI_Datatype type, bool may_scatter, gw_view *view);

/* Null if there is no memory, and `code` is then set. */
void *call_array(struct call *call, int count, size_t size, int *code);

#endif
