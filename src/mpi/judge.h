/* Filling in the awareness table. All that Gangway believes about one MPI is in its judge_*.c. */
#ifndef GW_MPI_JUDGE_H
#define GW_MPI_JUDGE_H

#include "device/runtime.h"
#include "mpi/awareness.h"

/* Sets of classes, and of kinds of memory. Pool memory counts as device memory. */
#define ONLY(bit)   (1U << (bit))
#define EVERY_CLASS (ONLY(CALL_CLASSES) - 1)
#define EVERY_KIND  (ONLY(GW_MEMORY_MANAGED) | ONLY(GW_MEMORY_DEVICE))

/* A reason that names the GPU's platform, as `vendor` has it. */
#define ON_PLATFORM(before, after)                                                                 \
    (vendor == VENDOR_AMD ? before "ROCm" after : before "CUDA" after)

struct judgement {
    struct verdict table[CALL_CLASSES][MEMORY_KINDS];
    struct handling handling;
};

/* A "yes" overwrites everything; a "no" leaves an earlier, more basic reason in place. */
void judge_rule(struct judgement *judgement, unsigned classes, unsigned kinds, bool takes,
                const char *reason);

/* The answer of one of MPI's functions `int query(void)`, or false if it has none. */
bool judge_ask(const char *query);

/* Refuse what the UCX under MPI can't move, and return whether it moves device memory. */
bool judge_ucx(struct judgement *judgement, enum vendor vendor);

void judge_open_mpi(struct judgement *judgement, enum vendor vendor);
void judge_mpich(struct judgement *judgement, enum vendor vendor);
void open_mpi_add_faults(struct faults *faults);
void mpich_add_faults(struct faults *faults);

#endif
