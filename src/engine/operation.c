#include "engine/operation.h"

/* clang-format off */
#define NONE   {SHAPE_NONE, EVERYWHERE}
#define ONE    {SHAPE_ONE, EVERYWHERE}
#define EQUAL  {SHAPE_EQUAL, EVERYWHERE}
#define VARIED {SHAPE_VARIED, EVERYWHERE}
#define LIST   {SHAPE_LIST, EVERYWHERE}
#define ROOT(shape)   {SHAPE_##shape, AT_ROOT}
#define OTHERS(shape) {SHAPE_##shape, OFF_ROOT}

#define ROW(name, kind, class, send, recv) \
    const struct operation operation_##name = {COLLECTIVE_##kind, CLASS_##class, {send, recv}}

/*  name                  MPI's call            class           send          recv */
ROW(barrier,              BARRIER,              MOVE,           NONE,         NONE);
ROW(bcast,                BCAST,                MOVE,           ROOT(ONE),    OTHERS(ONE));
ROW(gather,               GATHER,               MOVE,           ONE,          ROOT(EQUAL));
ROW(gatherv,              GATHERV,              MOVE,           ONE,          ROOT(VARIED));
ROW(scatter,              SCATTER,              MOVE,           ROOT(EQUAL),  ONE);
ROW(scatterv,             SCATTERV,             MOVE,           ROOT(VARIED), ONE);
ROW(allgather,            ALLGATHER,            MOVE,           ONE,          EQUAL);
ROW(allgatherv,           ALLGATHERV,           MOVE,           ONE,          VARIED);
ROW(alltoall,             ALLTOALL,             MOVE,           EQUAL,        EQUAL);
ROW(alltoallv,            ALLTOALLV,            MOVE,           VARIED,       VARIED);
ROW(alltoallw,            ALLTOALLV,            MOVE,           LIST,         LIST);
ROW(reduce,               REDUCE,               REDUCE,         ONE,          ROOT(ONE));
ROW(allreduce,            ALLREDUCE,            REDUCE,         ONE,          ONE);
ROW(scan,                 SCAN,                 REDUCE,         ONE,          ONE);
ROW(exscan,               EXSCAN,               REDUCE,         ONE,          ONE);
ROW(reduce_scatter_block, REDUCE_SCATTER_BLOCK, REDUCE_SCATTER, EQUAL,        ONE);
ROW(reduce_scatter,       REDUCE_SCATTER,       REDUCE_SCATTER, VARIED,       ONE);

const struct operation operation_messages = {.class = CLASS_P2P, .sides = {ONE, ONE}};
const struct operation operation_exchange = {.class = CLASS_P2P, .sides = {LIST, LIST}};
const struct operation operation_copy     = {.class = CLASS_P2P, .sides = {ONE, ONE}};
/* clang-format on */
