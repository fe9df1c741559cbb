/* One transfer to time: its arrays, and Gangway's way of doing it. */
#ifndef GW_TOOL_BENCH_WORKLOAD_H
#define GW_TOOL_BENCH_WORKLOAD_H

#include "mpi/plain/plain.h"
#include "tool/array.h"

#define PATTERN_WORDS "latency, bandwidth, bcast, allgather, alltoall, allreduce, halo"
#define LAYOUT_WORDS  "contiguous, block, stepped"

enum layout { CONTIGUOUS, BLOCK, STEPPED, FACES };

struct workload {
    enum pattern pattern;
    enum layout layout;
    gw_memory memory;
    int64_t bytes; /* of one block or face; rounded down by workload_plan */
    gw_comm comm;

    int64_t count, run;           /* as in struct plain_case */
    int64_t send_span, recv_span; /* elements of the arrays */
    struct array send, recv;
    gw_view sends[WINDOW], recvs[WINDOW];
    gw_comm grid;
    gw_request plan;
    int32_t root;    /* of the next BCAST */
    bool unanswered; /* BANDWIDTH ends without its reply */
};

struct pattern_facts {
    const char *name;
    enum call_class class;
    int messages; /* in one iteration, by which its time is divided */
    unsigned usual_layouts;
};

extern const struct pattern_facts patterns[PATTERNS];
extern const char *const layout_names[];

/* Work out the sizes from the first four fields. */
void workload_plan(struct workload *work);

/* Collective. */
void workload_open(struct workload *work);
void workload_close(struct workload *work);

/* The data is ready, so like plain MPI it waits for no stream. */
void workload_run(struct workload *work, int64_t iterations);

/* Run it once, and tell the route that it took on this rank. */
gw_route workload_route(struct workload *work);

/* Fill the arrays with their first values; and digest what has been received since. */
void workload_reset(const struct workload *work);
uint64_t workload_digest(const struct workload *work);

#endif
