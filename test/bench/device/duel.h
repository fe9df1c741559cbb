/* Gangway against an expert's code in plain MPI and HIP, on the same arrays in pool memory. */
#ifndef BENCH_DUEL_H
#define BENCH_DUEL_H

#include "../../hipsim/hip.h"
#include "../c/measure.h"
#include "tally.h"

/* Call a function of the HIP runtime that is in the process. */
#define HIP(name, ...)                                                                             \
    do {                                                                                           \
        if (((__typeof__(name) *)gpu_symbol(#name))(__VA_ARGS__) != hipSuccess)                    \
            die("%s failed", #name);                                                               \
    } while (0)

enum { MAX_ARRAYS = 3 };

/* Each side finds work pending on `stream`, and returns when its result is complete. */
typedef struct duel {
    void *work;
    void (*gangway)(void *work, gw_stream stream);
    void (*expert)(void *work, gw_stream stream);

    /* These work on `images`, from which a late kernel writes `arrays`, and which get the result.
     */
    void (*spoil)(void *work);
    bool (*is_right)(void *work);
    double *images[MAX_ARRAYS];
    double *arrays[MAX_ARRAYS];
    int64_t bytes; /* of each */
} duel;

/* Collective. Prints each side's count of `what` in steady state. */
void count_both(const duel *d, const char *what);

/* Queue one of the expert's kernels, with threads enough for a loop over any count. */
void launch(void *kernel, gw_stream stream, void **arguments);

/* A kernel's loop over `count` items, for its source. */
#define FOR_EACH_I                                                                                 \
    "for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count;"                               \
    "     i += gridDim.x * blockDim.x)"

#endif
