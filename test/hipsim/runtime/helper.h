/* The runtime's side of hipsim-helper. Everything here needs the lock. */
#ifndef HIPSIM_HELPER_H
#define HIPSIM_HELPER_H

#include "kernel/protocol.h"
#include "runtime/memory.h"

/* These do nothing until the helper has been started, by the first module. */
void helper_map(const struct allocation *allocation);
void helper_unmap(const struct allocation *allocation);

void helper_tell(const struct command *command, int file);
hipError_t helper_ask(const struct command *command, int file, struct answer *answer);

/*
 * Run the first `bytes` of `launch` on a queue's lane. The lock is dropped meanwhile, except for
 * calls of `attend`, which are repeated while the kernel runs if it is given.
 */
struct outcome helper_launch(int queue, struct launch *launch, size_t bytes,
                             bool (*attend)(const struct launch *launch, size_t bytes));

#endif
