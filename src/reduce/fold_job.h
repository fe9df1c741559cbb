/* One fold: the same slice of every rank's data, combined in rank order. Both C and HIP. */
#ifndef GW_REDUCE_FOLD_JOB_H
#define GW_REDUCE_FOLD_JOB_H

#define FOLD_THREADS 256

enum fold_kind {
    FOLD_TOTAL,     /* the total goes to `result` */
    FOLD_INCLUSIVE, /* each rank's prefix replaces its slot; this rank's goes to `result` */
    FOLD_EXCLUSIVE  /* likewise, without the rank's own value; rank 0 gets nothing */
};

/* A fold of one rank's 16-bit floats may have f32 on one side, for totals that are not final. */
enum fold_conversion { FOLD_AS_STORED, FOLD_WIDENS, FOLD_NARROWS };

struct fold_job {
    char *slots;     /* rank r's slice is at slots + r * stride, */
    const char *own; /* but this rank's is here */
    char *result;    /* may be `own`, or this rank's slot */
    long long stride, count;
    int ranks, rank;
    int kind, row, half; /* of enum fold_kind, scalar_row and half_format */
    int conversion;      /* of enum fold_conversion */

    /* Optional, and only for FOLD_TOTAL. */
    char *const *peers; /* rank r's slice is at peers[r] + stride instead */
    long long to_peers; /* unless 0, the total also goes this far past the other ranks' `peers` */
    int past_caches;    /* on the host: `result` is written by copy_past_caches */
};

/* The kernel's argument: the usual job, and the other one. */
struct fold_jobs {
    struct fold_job items[2];
};

#endif
