/* Handles that are never reused, so that using a destroyed object is always caught. */
#ifndef HIPSIM_HANDLES_H
#define HIPSIM_HANDLES_H

enum handle_kind {
    HANDLE_STREAM = 1,
    HANDLE_EVENT,
    HANDLE_MODULE,
    HANDLE_FUNCTION,
    HANDLE_POOL,
    HANDLE_COMM
};

void *handle_open(enum handle_kind kind, void *object);

/* Return the object, or NULL if `handle` is not an open handle of that kind. */
void *handle_find(enum handle_kind kind, const void *handle);

void handle_close(const void *handle);

#endif
