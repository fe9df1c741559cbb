/*
 * The device's address space. All allocations are pages of one anonymous file, and have addresses
 * in one reserved range. The host's mapping of device memory is PROT_NONE: copies go through a
 * second mapping, and kernels run in another process. Everything here needs the lock.
 */
#ifndef HIPSIM_MEMORY_H
#define HIPSIM_MEMORY_H

#include "runtime/counters.h"

#include <sys/types.h>

struct allocation {
    enum memory_kind kind;
    int device;
    unsigned flags;
    uint32_t id;
    bool foreign;   /* see hipsim_disown */
    bool uncounted; /* made by a control function */
    size_t bytes;
    char *address; /* as kernels see it */
    char *host;    /* as the host sees it, or NULL; only registered memory has two addresses */

    char *pages; /* the whole pages around `address` */
    size_t span;
    char *window; /* where the simulator can touch them */
    int file;
    off_t offset;
    size_t lead; /* for IPC memory, how far into its first page the owner has it */

    int references;
    bool released; /* the program has freed it, perhaps in stream order */
    bool gone;     /* and that has taken effect */

    bool exposed; /* registered memory whose device address the program has asked for */
    char *agreed; /* what registered memory held when it was last reconciled */
};

/*
 * Make an allocation from the kind, device, flags and bytes of `model`. Registered memory also
 * gives `host`; IPC memory gives `file`, which the allocation then owns, `offset` and `lead`.
 */
hipError_t memory_allocate(struct allocation model, struct allocation **allocation);

/* Count the allocation as freed; memory_retire then takes it out of the address space. */
void memory_release(struct allocation *allocation);
void memory_retire(struct allocation *allocation);

/* Free an allocation once its device is idle. It may drop the lock. */
void memory_free_when_idle(struct allocation *allocation);

struct allocation *memory_find(const void *pointer);

/* Return the allocation that starts at `pointer` and is not yet freed, or note the misuse. */
hipError_t memory_find_base(const void *pointer, struct allocation **allocation);

/* Return each allocation in turn, then NULL. `cursor` starts at 0. */
struct allocation *memory_next(size_t *cursor);

size_t memory_offset(const struct allocation *allocation, const void *pointer);
size_t memory_in_use(int device);
bool memory_exportable(const struct allocation *allocation);

/* Say what is at `pointer`, in words that follow "it is". The text lasts until the next call. */
const char *memory_describe(const void *pointer);

/* Bytes that queued work will touch: in an allocation, or else in pageable memory. */
struct place {
    struct allocation *allocation;
    char *pointer;
};

/* These refuse a range that leaves its allocation; the second also refuses pageable memory. */
hipError_t place_find(const void *pointer, size_t bytes, struct place *place);
hipError_t place_find_known(const void *pointer, size_t bytes, struct place *place);

void place_retain(const struct place *place);
void place_release(const struct place *place);

/* Return where to touch the bytes. If they have been freed, abort and blame `user`. */
char *place_bytes(const struct place *place, const char *user);

#endif
