/*
 * In transfers.c, one function, transfer_X, serves an operation in all its modes: it turns
 * Fortran's arguments into C's, and DRIVEs the call.
 */
#ifndef GWF_TRANSFER_H
#define GWF_TRANSFER_H

#include "constants.h"

/* A blocking entry point has its transfer_X inlined, where the other modes then fall away. */
#define FLAT_ENTRY __attribute__((flatten))

#define DRIVE_MODES(call, operation, blocking, ...)                                                \
    RUN(call, LIKELY((call)->mode == MODE_BLOCKING) ? (blocking)                                   \
              : (call)->mode == MODE_NONBLOCKING                                                   \
                  ? gw_i##operation(__VA_ARGS__, (call)->stream, (call)->request)                  \
              : (call)->mode == MODE_PERSISTENT                                                    \
                  ? gw_##operation##_init(__VA_ARGS__, (call)->request)                            \
                  : gw_##operation##_enqueue(__VA_ARGS__, (call)->stream, (call)->request))

/** RUN `operation` in the call's mode. The arguments are C's, as far as the communicator. */
#define DRIVE(call, operation, ...)                                                                \
    DRIVE_MODES(call, operation, gw_##operation(__VA_ARGS__, (call)->stream), __VA_ARGS__)

/** The same for a collective, which the other ranks must not be left waiting in. */
#define DRIVE_COLLECTIVE(call, operation, ...)                                                     \
    do {                                                                                           \
        if (!LIKELY((call)->status == GW_OK))                                                      \
            call_refuse(call, (call)->mode == MODE_BLOCKING);                                      \
        DRIVE(call, operation, __VA_ARGS__);                                                       \
    } while (0)

/** The same for an operation whose blocking form gives an envelope. */
#define DRIVE_RECEIVING(call, operation, envelope, ...)                                            \
    do {                                                                                           \
        sized(envelope);                                                                           \
        DRIVE_MODES(call, operation, gw_##operation(__VA_ARGS__, (call)->stream, envelope),        \
                    __VA_ARGS__);                                                                  \
        envelope_to_fortran(envelope);                                                             \
    } while (0)

#endif
