/* Making one call of Gangway's to libc, the GPU runtime or MPI fail, and counting what it holds. */
#ifndef FAULTS_INJECT_H
#define FAULTS_INJECT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/** The `nth` call of a function, from 1. */
typedef struct fault {
    int function, nth;
} fault;
#define NO_FAULT ((fault){0, 0})

enum { MAX_FUNCTIONS = 320 };

/** Functions are numbered from 0, alike in every process. */
int function_count(void);
const char *function_name(int function);

/** For the wrappers, before main. Returns the function's number. */
int function_enlist(const char *name);

/** Start to count calls, and make `f` fail. */
void inject_begin(fault f);

/** Stop. Returns whether the fault struck, and adds each function's calls to `calls` if given. */
bool inject_end(int64_t calls[MAX_FUNCTIONS]);

/** For the wrappers: count a call, and say whether it must fail. */
bool inject_strikes(int function);

/**
 * Spare the calls to the GPU runtime between these two, which a GPU-aware MPI would not survive.
 * Works only where a single thread calls either.
 */
extern bool inject_spares_mpi;
void inject_enter_mpi(void);
void inject_leave_mpi(void);

typedef enum resource {
    HOST_BLOCKS,
    MAPPINGS,
    FILES,
    CLOSURES,
    MPI_COMMS,
    MPI_REQUESTS,
    MPI_TYPES,
    MPI_OPERATORS,
    MPI_HANDLERS,
    MPI_ITSELF,
    RESOURCES
} resource;

/** How many of each Gangway has taken and not given back. */
extern _Atomic int64_t held[RESOURCES];
extern const char *const resource_names[RESOURCES];

#endif
