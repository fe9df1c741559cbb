/* Random MPI datatypes, and memory that holds them, for tests that call MPI themselves. */
#ifndef TEST_PLAIN_DATATYPES_H
#define TEST_PLAIN_DATATYPES_H

#include <mpi.h>

#include "unit.h"

/** A committed datatype that names no byte twice, however often it is repeated. */
MPI_Datatype random_datatype(uint64_t seed);

/** Memory of some kind, and a twin on the host for plain MPI to work on. */
typedef struct twins {
    gw_memory memory;
    int64_t bytes;
    char *tested, *host;
} twins;

/** Both hold the same bytes, which follow from `seed`. */
twins twins_new(gw_memory memory, int64_t bytes, uint64_t seed);

/** Make the tested memory the same as its twin. */
void twins_upload(const twins *t);

/** Check that they are the same, and free them. */
#define TWINS_FINISH(t) twins_finish(t, #t, __FILE__, __LINE__)
void twins_finish(twins *t, const char *name, const char *file, int line);

/** The bytes that `count` elements need, and where among them the buffer's address is. */
int64_t datatype_room(MPI_Datatype type, int64_t count, int64_t *start);

#endif
