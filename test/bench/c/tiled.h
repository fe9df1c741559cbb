/* The best hand-written transpose of square planes, of which each rank has half the columns. */
#ifndef BENCH_TILED_H
#define BENCH_TILED_H

#include "measure.h"

/* An expert transposes the peer's block as it is packed or unpacked, and has the other end copied.
 */
enum method { ON_PACKING, ON_UNPACKING, INTO_DATATYPE, METHODS };

typedef void tiled_loop(double *restrict to, int64_t to_pitch, const double *restrict from,
                        int64_t from_pitch, int64_t n);

typedef struct tiled {
    int64_t n, planes; /* `n` is a multiple of 128 */
    double *outbox, *inbox;
    MPI_Datatype block;
    enum method method;
    tiled_loop *loop;
} tiled;

/* Copies may use other methods and loops with the same scratch. */
tiled tiled_new(int64_t n, int64_t planes);
void tiled_free(tiled *t);

/* Collective. Find the quickest loop for `method`. */
tiled tiled_tuned(tiled t, enum method method, double *to, const double *from);

void tiled_transpose(const tiled *t, double *to, const double *from);

#endif
