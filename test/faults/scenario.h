/* The things that a fault can strike in the middle of. */
#ifndef FAULTS_SCENARIO_H
#define FAULTS_SCENARIO_H

#include "inject.h"
#include "unit.h"

typedef struct trial trial;

typedef struct action {
    /** Make the calls, and release what they made. Returns the first failure. */
    gw_status (*run)(trial *t);
    /** Write what a success must have received into the image of `t->recv`. May be null. */
    void (*expect)(trial *t);
    enum { ON_THE_WORLD, ON_A_GRID, ON_A_NEW_COPY } ground;
} action;

extern const action a_sendrecv, a_send_and_recv, a_matched_recv, a_plan, a_halo, a_box_plan,
    a_list_plan, an_allreduce, a_maximum, a_user_sum, an_alltoallv, a_put, a_dup, a_split,
    a_node_split, a_grid, a_sub_grid, an_export, a_protocol, a_heap, a_first_allreduce, a_copy;

/** The routes and protocols that a run without a fault must take are checked, unless 0. */
typedef struct scenario {
    const char *name;
    const action *action;
    unsigned modes; /* a bit for each */
    gw_memory memory;
    layout_kind layout;
    int64_t count;
    gw_route route;
    gw_protocol protocol;
    const char *setting, *value;
    /** The start of the names of the functions whose failure on one rank must reach the others. */
    const char *shared;
    bool borrows; /* its views, and has no stream: the shortest way through the library */
    bool lies_in_heap, is_reproducible, needs_aware_mpi, needs_peers;
} scenario;

extern const scenario scenarios[];
extern const int scenario_count;

struct trial {
    const scenario *scenario;
    call_mode mode;
    gw_comm comm;
    gw_heap heap;
    gw_stream stream;
    array send, recv;
    gw_buffer allocation;
    uint64_t *signal;

    /* Of one run. The views have buffer handles of their own. */
    int32_t round;
    gw_view from, to;
    uint64_t tokens; /* the sum of those that Gangway has taken */
    char message[1024];
};

/** The first number that `rank` sends in this round. */
static inline int32_t first_of(const trial *t, int32_t rank)
{
    return from_rank(rank % world_size) + t->round;
}

/** Keep the message of the run's first failure, and pass its status on. */
gw_status noted(trial *t, gw_status status);

#define STEP(call)                                                                                 \
    do {                                                                                           \
        gw_status status_ = noted(t, call);                                                        \
        if (status_ != GW_OK)                                                                      \
            return status_;                                                                        \
    } while (0)

#endif
