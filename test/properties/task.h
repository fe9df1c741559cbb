/* One call with arrays of its own, so that any number can be in flight and each can be judged. */
#ifndef TEST_TASK_H
#define TEST_TASK_H

#include "chance.h"
#include "unit.h"

/* Those up to T_REDUCE have a root, and those from it to T_SCAN reduce. */
typedef enum task_kind {
    T_BCAST,
    T_GATHER,
    T_GATHERV,
    T_SCATTER,
    T_REDUCE,
    T_ALLREDUCE,
    T_REDUCE_SCATTER,
    T_SCAN,
    T_ALLGATHER,
    T_ALLTOALL,
    T_BARRIER,
    T_COLLECTIVES,
    T_MESSAGE = T_COLLECTIVES,
    T_SENDRECV,
    T_PLAN,
    T_KINDS
} task_kind;

enum { TASK_STREAMS = 3 };

typedef struct task {
    /* What all ranks draw alike. */
    task_kind kind;
    int32_t root;
    int64_t block; /* elements of u32 */
    gw_op op;
    bool blocks;
    uint64_t salt;

    int32_t rank;
    array send, recv; /* a broadcast has only `recv` */
    driver driver;
} task;

/** Whether the program calls MPI itself. */
extern bool tasks_are_beside_mpi;

static inline bool task_has_root(const task *t)
{
    return t->kind <= T_REDUCE;
}

static inline bool task_reduces(const task *t)
{
    return t->kind >= T_REDUCE && t->kind <= T_SCAN;
}

const char *task_name(const task *t);
task task_draw(chance *shared, task_kind kind);

/** Element `index` of what `rank` sends. */
uint32_t task_input(const task *t, int32_t rank, int64_t index);

/** How many elements this rank sends, and has room for. */
int64_t task_send_count(const task *t);
int64_t task_recv_count(const task *t);

/** Make the arrays, in any memory and layout. They hold nothing but guard bytes. */
void task_allocate(task *t, chance *own);
void task_free(task *t);

/** Any mode that matches those of the other ranks in a collective. */
call_mode task_mode(const task *t, chance *own);

/** Queue the kernel that writes the input, often behind slow work, and make the driver. */
void task_produce(task *t, chance *own, call_mode mode, gw_stream stream);

/** Begin a collective. */
gw_status task_begin(task *t, gw_comm comm);

#endif
