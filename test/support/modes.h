/*
 * One way to make any call in any mode.
 *
 *     driver d = new_driver(mode, stream);
 *     MUST(DRIVE(&d, allreduce, send, recv, GW_SUM, comm));
 *     MUST(driver_wait(&d));
 *     driver_release(&d);
 */
#ifndef TEST_MODES_H
#define TEST_MODES_H

#include <gangway.h>
#include <stdbool.h>

typedef enum call_mode {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT,
    ENQUEUED,
    PERSISTENT_ENQUEUED,
    MODES
} call_mode;

const char *mode_name(call_mode mode);

static inline bool mode_is_persistent(call_mode mode)
{
    return mode == PERSISTENT || mode == PERSISTENT_ENQUEUED;
}

static inline bool mode_is_enqueued(call_mode mode)
{
    return mode == ENQUEUED || mode == PERSISTENT_ENQUEUED;
}

/** Whether a call in this mode returns while its stream is busy, in this process. */
bool mode_returns_at_once(call_mode mode);

typedef struct driver {
    call_mode mode;
    bool without_request; /* an enqueued call is then waited for through its stream */
    gw_stream stream;
    gw_request persistent; /* made by the first call, and run again by later ones */
    gw_request request;
    gw_envelope envelope; /* of a receive, after the wait */
} driver;

driver new_driver(call_mode mode, gw_stream stream);

/** Begin gw_NAME. The arguments are those up to the communicator. */
#define DRIVE(d, name, ...) DRIVE_OR(gw_##name(__VA_ARGS__, (d)->stream), d, name, __VA_ARGS__)

/** The same, for the calls whose blocking form takes an envelope. */
#define DRIVE_RECEIVING(d, name, ...)                                                              \
    DRIVE_OR(gw_##name(__VA_ARGS__, (d)->stream, &(d)->envelope), d, name, __VA_ARGS__)

#define DRIVE_OR(blocking_call, d, name, ...)                                                      \
    ((d)->mode == BLOCKING      ? (blocking_call)                                                  \
     : (d)->mode == NONBLOCKING ? gw_i##name(__VA_ARGS__, (d)->stream, &(d)->request)              \
     : (d)->mode == ENQUEUED    ? gw_##name##_enqueue(__VA_ARGS__, (d)->stream, driver_output(d))  \
     : (d)->persistent          ? driver_run(d)                                                    \
                                : driver_run_if(d, gw_##name##_init(__VA_ARGS__, &(d)->persistent)))

gw_request *driver_output(driver *d);
gw_status driver_run_if(driver *d, gw_status made);

/** Start or enqueue `d->persistent`. */
gw_status driver_run(driver *d);

gw_status driver_wait(driver *d);

/** Drop the requests, whether or not they are complete. */
void driver_release(driver *d);

#endif
