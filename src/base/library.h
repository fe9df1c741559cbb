/* Questions to the dynamic loader. */
#ifndef GW_BASE_LIBRARY_H
#define GW_BASE_LIBRARY_H

#include "base/status.h"

#include <limits.h>
#include <link.h>

/* The distinct libraries in the process that define some symbol. Two are enough to complain. */
struct providers {
    int count;
    const char *paths[2];
};

/* Search the global scope, and libraries loaded privately whose file name starts with `prefix`. */
struct providers library_providers(const char *prefix, const char *symbol);

/* Whether a library whose file name starts with `prefix` is in the process. */
bool library_loaded(const char *prefix);

/* A number that changes whenever a library is loaded. Far cheaper than a search. */
uint64_t library_epoch(void);

/*
 * Until another is loaded, let library_epoch do without the loader's lock, which costs a quarter of
 * a small transfer. It pins the newest library, so call it where that is Gangway's or MPI's.
 */
void library_mark_end(void);

/* Where there is a null pointer for as long as no library has followed the mark; or null. */
struct link_map *const *library_after_end(void);

/* The handle, for dlsym, of the library that holds `address`; or null. It stays loaded. */
void *library_holding(const void *address);

/* The path of `file` in the folder of the library that holds `address`. */
void library_sibling(const void *address, const char *file, char path[PATH_MAX]);

/* What a loaded library's dynamic section says of its symbols, and of its references to them. */
struct dynamic {
    const char *names;
    const ElfW(Sym) * symbols;
    const ElfW(Rela) * calls, *others;
    size_t call_bytes, other_bytes;
};

struct dynamic library_dynamic(uintptr_t base, const ElfW(Dyn) * entries);

/* One function to look up, and where in a struct of function pointers to put it. */
struct binding {
    const char *name;
    size_t offset;
    bool optional;
};

/* Fill in `functions`. Returns the name of a required function that is missing, or null. */
const char *library_bind(void *library, const struct binding *bindings, size_t count,
                         void *functions);

#endif
