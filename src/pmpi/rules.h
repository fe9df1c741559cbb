/* The rules that calls.def names. */
#ifndef GW_PMPI_RULES_H
#define GW_PMPI_RULES_H

#include "pmpi/call.h"

// clang-format off
#define RULE(name, kind_, send, send_blocks, recv, recv_blocks, ...)                               \
    __attribute__((unused)) static const struct rule name = {                                      \
        GW_PLAIN_##kind_, .sides = {{send, send_blocks}, {recv, recv_blocks}}, __VA_ARGS__}

RULE(sending,   MESSAGE, EVERYONE, ONE, NOBODY,   ONE, );
RULE(buffering, MOVE,    EVERYONE, ONE, NOBODY,   ONE, );
RULE(receiving, MESSAGE, NOBODY,   ONE, EVERYONE, ONE, );
RULE(swapping,  MESSAGE, EVERYONE, ONE, EVERYONE, ONE, );
RULE(replacing, MESSAGE, NOBODY,   ONE, EVERYONE, ONE, .updates = true);
/* MPICH's status of an MPI_Isendrecv doesn't say how much arrived, so all is unpacked. */
RULE(updating,  MESSAGE, EVERYONE, ONE, EVERYONE, ONE, .updates = true);

RULE(meeting,          MOVE, NOBODY,        ONE,           NOBODY,        ONE, );
RULE(broadcasting,     MOVE, ROOT,          ONE,           ALL_BUT_ROOT,  ONE, .one_buffer = true);
RULE(gathering,        MOVE, ALL_WITH_ROOT, ONE,           ROOT,          PER_RANK, );
RULE(scattering,       MOVE, ROOT,          PER_RANK,      ALL_WITH_ROOT, ONE, );
RULE(all_gathering,    MOVE, EVERYONE,      ONE,           EVERYONE,      PER_RANK, );
RULE(transposing,      MOVE, EVERYONE,      PER_RANK,      EVERYONE,      PER_RANK, .to_self = true);
RULE(near_gathering,   MOVE, EVERYONE,      ONE,           EVERYONE,      PER_NEIGHBOUR, .to_self = true);
RULE(near_transposing, MOVE, EVERYONE,      PER_NEIGHBOUR, EVERYONE,      PER_NEIGHBOUR, .to_self = true);

RULE(reducing,     REDUCE,         ALL_WITH_ROOT, ONE,        ROOT,     ONE, );
RULE(all_reducing, REDUCE,         EVERYONE,      ONE,        EVERYONE, ONE, );
RULE(excluding,    REDUCE,         EVERYONE,      ONE,        EVERYONE, ONE, .exclusive = true);
RULE(sharing,      REDUCE_SCATTER, EVERYONE,      ALL_SHARES, EVERYONE, OWN_SHARE, );
RULE(combining,    REDUCE,         EVERYONE,      ONE,        EVERYONE, ONE, .updates = true);

RULE(windowed,    MOVE, EVERYONE, ONE, EVERYONE, ONE, .refused_unless = "mpi.windows");
RULE(filed,       MOVE, EVERYONE, ONE, EVERYONE, ONE, .refused_unless = "mpi.files");
RULE(partitioned, MOVE, EVERYONE, ONE, EVERYONE, ONE, .refused_unless = "mpi.aware");
RULE(unknown,     MOVE, EVERYONE, ONE, EVERYONE, ONE, .refused_unless = "");
// clang-format on

#endif
