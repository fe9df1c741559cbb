/*
 * The program's own MPI. The layer is linked to none: it is loaded into whatever `gangway run`
 * starts, which may load its MPI late, privately, under another name, or never.
 */
#ifndef GW_PMPI_NATIVE_H
#define GW_PMPI_NATIVE_H

/* Whether these take const differs from one mpi.h to the next, so their prototypes are hidden. */
#define MPI_Psend_init               hidden_MPI_Psend_init
#define PMPI_Psend_init              hidden_PMPI_Psend_init
#define MPI_Request_get_status_any   hidden_MPI_Request_get_status_any
#define PMPI_Request_get_status_any  hidden_PMPI_Request_get_status_any
#define MPI_Request_get_status_all   hidden_MPI_Request_get_status_all
#define PMPI_Request_get_status_all  hidden_PMPI_Request_get_status_all
#define MPI_Request_get_status_some  hidden_MPI_Request_get_status_some
#define PMPI_Request_get_status_some hidden_PMPI_Request_get_status_some
#include <mpi.h>
#undef MPI_Psend_init
#undef PMPI_Psend_init
#undef MPI_Request_get_status_any
#undef PMPI_Request_get_status_any
#undef MPI_Request_get_status_all
#undef PMPI_Request_get_status_all
#undef MPI_Request_get_status_some
#undef PMPI_Request_get_status_some

#include <gangway.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define UNLIKELY(x)     __builtin_expect(!!(x), 0)

/* An MPI error code, which is returned unless it is MPI_SUCCESS. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        int code_ = (call);                                                                        \
        if (code_ != MPI_SUCCESS)                                                                  \
            return code_;                                                                          \
    } while (0)

/* For a function that this MPI lacks, one that raises an error. */
void *native_function(const char *name);
void *native_object(const char *name);

#define FOUND_ONCE(find)                                                                           \
    ({                                                                                             \
        static void *_Atomic kept_;                                                                \
        void *found_ = atomic_load_explicit(&kept_, memory_order_acquire);                         \
        if (UNLIKELY(!found_))                                                                     \
            atomic_store_explicit(&kept_, found_ = (find), memory_order_release);                  \
        found_;                                                                                    \
    })

/* MPI's own PMPI_name. */
#define NATIVE(name) ((__typeof__(&MPI_##name))FOUND_ONCE(native_function(#name)))

/* Open MPI's predefined handles are the addresses of its variables. */
#ifdef OMPI_PREDEFINED_GLOBAL
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, variable) ((type)FOUND_ONCE(native_object(#variable)))
#endif

/*
 * Begin the definition of MPI_name, which is PMPI_name too. MPIs' Fortran bindings convert their
 * arguments and then call that, so they need no wrappers of their own.
 */
#define INTERPOSE(name, ...)                                                                       \
    __attribute__((visibility("default"), alias("MPI_" #name))) int PMPI_##name(__VA_ARGS__);      \
    __attribute__((visibility("default"))) int MPI_##name(__VA_ARGS__);                            \
    int MPI_##name(__VA_ARGS__)

/* Whether a call may be more than MPI's own business. */
static inline bool layer_is_wanted(void)
{
    int32_t wanted = 1;
    gw_plain_wanted(&wanted);
    return wanted;
}

/* Start Gangway, unless it is running. */
gw_status layer_start(void);

/* Whether gw_query answers "yes". */
bool layer_fact(const char *key);

/* Print a message, and return an error code of that class whose string it is. */
__attribute__((format(printf, 2, 3))) int layer_error(int class, const char *format, ...);

/* The same for Gangway's last failure, unless `status` is GW_OK. */
int layer_check(const char *name, gw_status status);

/* Hand `code` to the error handler, unless it is MPI_SUCCESS, and return it. */
int layer_raise(MPI_Comm comm, int code);

#endif
