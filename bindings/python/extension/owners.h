/*
 * The library keeps what is in flight alive, and hands it back on any thread. Requests don't own
 * their arrays, so they can be dropped at any time.
 */
#ifndef OWNERS_H
#define OWNERS_H

#include "core.h"

#include <stdatomic.h>

/* A token that holds `owner` until it has been given to owners_hand_back; 0 after a failure. */
uint64_t owners_take(PyObject *owner);

/* A gw_owner_callback. Needs no GIL. */
void owners_hand_back(uint64_t token);

/*
 * PyTorch's class, if its tensors may be owners. Assigning to a tensor's `data` frees its memory,
 * so a loan holds the storage. Only a loan does, since asking for that would slow blocking calls.
 */
extern PyTypeObject *owners_tensor_type;
PyObject *owners_storage_of(PyObject *tensor);

/* Give `packed` a buffer handle that keeps `owner` alive. The caller releases that. */
bool owners_lend(PyObject *owner, gw_view *packed);

extern struct token *_Atomic owners_returned;
void owners_drop_returned(void);

/* Let go of the owners whose transfers have ended. */
static inline void owners_collect(void)
{
    if (atomic_load_explicit(&owners_returned, memory_order_relaxed))
        owners_drop_returned();
}

extern PyMethodDef owners_functions[];

#endif
