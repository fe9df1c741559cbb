/* The GANGWAY_* settings. docs/settings.md describes each. */
#ifndef GW_BASE_SETTINGS_H
#define GW_BASE_SETTINGS_H

#include "base/status.h"

/* A choice is the position of its word in the setting's list; a set has one bit for each word. */
enum { ROUTE_AUTO = GW_ROUTE_NONE };
enum { LOG_ROUTE = 1 << 0, LOG_INIT = 1 << 1, LOG_ROCTX = 1 << 2 };
enum { AWARE_AUTO = -1 };
enum { SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512 };
enum { PROGRESS_AUTO, PROGRESS_EXCLUSIVE, PROGRESS_OFF };
enum { RUNTIME_AUTO, RUNTIME_HIP, RUNTIME_CUDA };
enum { FAMILY_AUTO, FAMILY_OPENMPI, FAMILY_MPICH, FAMILY_ABI };

#define CALL_CLASS_WORDS "p2p, move, reduce, reduce_scatter, ireduce"

struct settings {
    int64_t route;      /* ROUTE_AUTO or a gw_route */
    int64_t protocol;   /* a gw_protocol, also from GANGWAY_ROUTE */
    int64_t simd;       /* the widest SIMD_* that may be used */
    int64_t log;        /* LOG_* bits */
    int64_t aware;      /* AWARE_AUTO, or one bit for each `enum call_class` */
    int64_t chunk;      /* bytes */
    int64_t kernels;    /* 0 or 1 */
    int64_t progress;   /* PROGRESS_* */
    int64_t mpi;        /* FAMILY_* */
    int64_t runtime;    /* RUNTIME_* */
    int64_t check;      /* 0 or 1 */
    int64_t alone;      /* 0 once the host has said that it calls MPI too */
    int64_t report;     /* 0 or 1 */
    int64_t timeout;    /* milliseconds, or 0 for none */
    int64_t warn_after; /* likewise */
    const char *mpi_library;
    const char *hip_library;
    const char *cache_dir; /* texts are null when not set */
};

extern struct settings settings;

/* Read the environment, for all settings that settings_override has not fixed. */
gw_status settings_load(void);

/* Fix one setting; a null `value` hands it back to the environment. */
gw_status settings_override(const char *name, const char *value);

/* The text of a setting as it was given, or null if there is no such setting. */
const char *settings_text(const char *name);

/* The names of all settings, without GANGWAY_ and separated by ", ". */
void settings_names(char *text, size_t capacity);

/*
 * Likewise the variables that look like settings and are none, each with the nearest that is. They
 * are no error, since they may be a later version's. The warning is given once.
 */
void settings_strays(char *text, size_t capacity);
void settings_warn_of_strays(void);

#endif
