#include "scenario.h"

#define ONCE       (1U << BLOCKING)
#define ALL_MODES  ((1U << MODES) - 1)
#define UNHELD     (ONCE | 1U << NONBLOCKING | 1U << PERSISTENT)
#define PLAN_MODES (ONCE | 1U << PERSISTENT | 1U << PERSISTENT_ENQUEUED)
#define HEAP_MODES (ONCE | 1U << ENQUEUED | 1U << PERSISTENT_ENQUEUED)

#define HOST   GW_MEMORY_HOST
#define DEVICE GW_MEMORY_DEVICE

#define DIRECT   .route = GW_ROUTE_DIRECT
#define PACKED   .route = GW_ROUTE_PACKED
#define STAGED   .route = GW_ROUTE_STAGED, .setting = "route", .value = "staged"
#define AWARE    .needs_aware_mpi = true
#define PEERS    .needs_peers = true
#define BORROWS  .borrows = true
#define CHUNKED  .setting = "chunk", .value = "128"
#define EXCHANGE .protocol = GW_PROTOCOL_EXCHANGE
#define HEAP     .protocol = GW_PROTOCOL_HEAP
#define RCCL     .protocol = GW_PROTOCOL_RCCL
#define SET_UP   .shared = ""

/*
 * Messages are short enough for MPI to send them at once. A send can't be withdrawn, so a longer
 * one would wait for ever for a receive that has failed.
 */
// clang-format off
const scenario scenarios[] = {
    {"borrowed/short",       &a_sendrecv,      ONCE,       HOST,   CONTIGUOUS, 24, DIRECT, BORROWS},
    {"borrowed/long",        &a_sendrecv,      ONCE,       HOST,   CONTIGUOUS, 96, DIRECT, BORROWS},
    {"borrowed/one-way",     &a_send_and_recv, ONCE,       HOST,   CONTIGUOUS, 24, DIRECT, BORROWS, PEERS},
    {"borrowed/allreduce",   &an_allreduce,    ONCE,       HOST,   CONTIGUOUS, 24, DIRECT, BORROWS},
    {"borrowed/user-operator", &a_user_sum,      ONCE,       HOST,   CONTIGUOUS, 24, DIRECT, BORROWS},

    {"messages/host",       &a_sendrecv,      ALL_MODES,  HOST,   CONTIGUOUS, 96, DIRECT},
    {"messages/host-view",  &a_sendrecv,      ALL_MODES,  HOST,   BLOCK,      96, PACKED},
    {"messages/staged",     &a_sendrecv,      ALL_MODES,  DEVICE, BLOCK,      96, STAGED},
    {"messages/direct",     &a_sendrecv,      UNHELD,     DEVICE, CONTIGUOUS, 96, DIRECT, AWARE, PEERS},
    {"messages/packed",     &a_sendrecv,      UNHELD,     DEVICE, BLOCK,      96, PACKED, AWARE, PEERS},
    {"messages/no-kernels", &a_sendrecv,      ONCE,       DEVICE, BLOCK,      24, .setting = "kernels", .value = "off"},
    {"messages/matched",    &a_matched_recv,  ONCE | 1U << NONBLOCKING, DEVICE, BLOCK, 24, STAGED, PEERS},

    {"plan/host",           &a_plan,          PLAN_MODES, HOST,   BLOCK,      24, .route = 0},
    {"plan/node",           &a_plan,          PLAN_MODES, DEVICE, BLOCK,      24, .route = GW_ROUTE_PACKED},
    {"plan/staged",         &a_plan,          PLAN_MODES, DEVICE, BLOCK,      24, STAGED},
    {"plan/packed",         &a_plan,          PLAN_MODES & UNHELD, DEVICE, BLOCK, 24, PACKED, AWARE},
    {"plan/halo",           &a_halo,          PLAN_MODES, DEVICE, CONTIGUOUS, 24, STAGED},
    {"plan/boxes",          &a_box_plan,      1U << PERSISTENT, DEVICE, CONTIGUOUS, 24, .route = 0},
    {"plan/lists",          &a_list_plan,     1U << PERSISTENT, DEVICE, BLOCK, 24, .route = 0},

    {"mpi/host",            &an_allreduce,    ALL_MODES,  HOST,   CONTIGUOUS, 24, DIRECT},
    {"mpi/host-view",       &an_alltoallv,    ALL_MODES,  HOST,   BLOCK,      24, PACKED},
    {"mpi/staged",          &an_allreduce,    ALL_MODES,  DEVICE, BLOCK,      24, STAGED},
    {"mpi/direct",          &an_alltoallv,    ONCE,       DEVICE, CONTIGUOUS, 24, DIRECT, AWARE},
    {"mpi/packed",          &an_alltoallv,    ONCE,       DEVICE, BLOCK,      24, PACKED, AWARE},
    {"mpi/chunks",          &an_allreduce,    ONCE,       DEVICE, BLOCK,      96, CHUNKED, .protocol = GW_PROTOCOL_MPI},
    {"mpi/own-operator",    &a_maximum,       UNHELD,     HOST,   CONTIGUOUS, 24, DIRECT},
    {"mpi/user-operator",   &a_user_sum,      ALL_MODES,  DEVICE, BLOCK,      24, STAGED},

    {"exchange/host",       &an_allreduce,    ONCE,       HOST,   BLOCK,      96, EXCHANGE, CHUNKED},
    {"exchange/staged",     &an_allreduce,    ONCE,       DEVICE, BLOCK,      24, EXCHANGE, STAGED},
    {"exchange/user",       &a_user_sum,      ONCE,       DEVICE, BLOCK,      24, EXCHANGE, .is_reproducible = true},
    {"exchange/device",     &an_allreduce,    ONCE,       DEVICE, BLOCK,      24, EXCHANGE, PACKED, AWARE},

    {"heap/host",           &an_allreduce,    ONCE,       HOST,   BLOCK,      24, HEAP},
    {"heap/device",         &an_allreduce,    HEAP_MODES, DEVICE, BLOCK,      24, HEAP},
    {"heap/turns",          &an_allreduce,    ONCE,       DEVICE, CONTIGUOUS, 96, HEAP, CHUNKED, .shared = "hipModuleLaunchKernel"},
    {"heap/in-place",       &an_allreduce,    ONCE,       DEVICE, CONTIGUOUS, 96, HEAP, .lies_in_heap = true, .shared = "hipModuleLaunchKernel"},
    {"heap/put-host",       &a_put,           ONCE,       HOST,   BLOCK,      24, .route = 0},
    {"heap/put-device",     &a_put,           ONCE,       DEVICE, BLOCK,      24, .route = 0},

    {"rccl/allreduce",      &an_allreduce,    ALL_MODES,  DEVICE, BLOCK,      24, RCCL},
    {"rccl/alltoallv",      &an_alltoallv,    ONCE | 1U << ENQUEUED, HOST, CONTIGUOUS, 24, RCCL},

    {"making/dup",          &a_dup,           ONCE,       HOST,   CONTIGUOUS, 1,  .route = 0},
    {"making/split",        &a_split,         ONCE,       HOST,   CONTIGUOUS, 1,  .route = 0},
    {"making/node",         &a_node_split,    ONCE,       HOST,   CONTIGUOUS, 1,  .route = 0},
    {"making/grid",         &a_grid,          ONCE,       HOST,   CONTIGUOUS, 1,  .route = 0},
    {"making/sub-grid",     &a_sub_grid,      ONCE,       HOST,   CONTIGUOUS, 1,  .route = 0},
    {"making/export",       &an_export,       ONCE,       HOST,   CONTIGUOUS, 1,  .route = 0},
    {"making/memory",       &a_copy,          ONCE,       DEVICE, CONTIGUOUS, 24, .route = 0},
    {"making/host-heap",    &a_heap,          ONCE,       HOST,   CONTIGUOUS, 1,  SET_UP},
    {"making/device-heap",  &a_heap,          ONCE,       DEVICE, CONTIGUOUS, 1,  SET_UP},
    {"making/heap-protocol", &a_protocol,     ONCE,       DEVICE, CONTIGUOUS, 1,  HEAP, SET_UP},
    {"making/rccl",         &a_protocol,      ONCE,       DEVICE, CONTIGUOUS, 1,  RCCL, SET_UP},
    {"making/heap-unasked", &a_first_allreduce, ONCE,     HOST,   CONTIGUOUS, 8192, SET_UP, BORROWS, PEERS},
};
// clang-format on

const int scenario_count = LENGTH(scenarios);
