/* Gangway's calls for memory, files and threads. build.mk reads the names from this file. */
#include <errno.h>
#include <fcntl.h>
#include <ffi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "inject.h"

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier,cert-dcl*) */
#define TAKING_WRAP(name, type, failure, kind, amount, parameters, arguments)                      \
    static int number_of_##name;                                                                   \
    __attribute__((constructor)) static void enlist_##name(void)                                   \
    {                                                                                              \
        number_of_##name = function_enlist(#name);                                                 \
    }                                                                                              \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        if (inject_strikes(number_of_##name)) {                                                    \
            errno = ENOMEM;                                                                        \
            return failure;                                                                        \
        }                                                                                          \
        type result = name arguments;                                                              \
        held[kind] += result == (failure) ? 0 : (amount);                                          \
        return result;                                                                             \
    }

#define GIVING_WRAP(name, type, kind, amount, parameters, call)                                    \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        held[kind] -= (amount);                                                                    \
        call;                                                                                      \
    }

// clang-format off
TAKING_WRAP(malloc, void *, NULL, HOST_BLOCKS, 1, (size_t n), (n))
TAKING_WRAP(calloc, void *, NULL, HOST_BLOCKS, 1, (size_t n, size_t size), (n, size))
TAKING_WRAP(realloc, void *, NULL, HOST_BLOCKS, p == NULL, (void *p, size_t n), (p, n))
TAKING_WRAP(strdup, char *, NULL, HOST_BLOCKS, 1, (const char *text), (text))
TAKING_WRAP(posix_memalign, int, ENOMEM, HOST_BLOCKS, 1, (void **p, size_t a, size_t n), (p, a, n))
GIVING_WRAP(free, void, HOST_BLOCKS, p != NULL, (void *p), free(p))

TAKING_WRAP(mmap, void *, MAP_FAILED, MAPPINGS, 1,
            (void *p, size_t n, int use, int flags, int file, off_t at), (p, n, use, flags, file, at))
GIVING_WRAP(munmap, int, MAPPINGS, 1, (void *p, size_t n), return munmap(p, n))

TAKING_WRAP(open, int, -1, FILES, 1, (const char *path, int flags, mode_t mode), (path, flags, mode))
TAKING_WRAP(memfd_create, int, -1, FILES, 1, (const char *name, unsigned flags), (name, flags))
TAKING_WRAP(mkostemp, int, -1, FILES, 1, (char *path, int flags), (path, flags))
TAKING_WRAP(posix_fallocate, int, ENOSPC, FILES, 0, (int file, off_t at, off_t n), (file, at, n))
GIVING_WRAP(close, int, FILES, 1, (int file), return close(file))

TAKING_WRAP(ffi_closure_alloc, void *, NULL, CLOSURES, 1, (size_t n, void **code), (n, code))
GIVING_WRAP(ffi_closure_free, void, CLOSURES, 1, (void *p), ffi_closure_free(p))

TAKING_WRAP(pthread_create, int, EAGAIN, HOST_BLOCKS, 0,
            (pthread_t *t, const pthread_attr_t *a, void *(*run)(void *), void *p), (t, a, run, p))
// clang-format on
/* NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier,cert-dcl*) */
