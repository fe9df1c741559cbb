/* What gangway.h says of a borrowed view, worked out in 128 bits and byte by byte. */
#ifndef TEST_VERDICT_H
#define TEST_VERDICT_H

#include <gangway.h>
#include <stdbool.h>

/* A set of statuses. Where several things are wrong, a call may report any of them. */
typedef uint32_t faults;
#define FAULT(status) (UINT32_C(1) << (status))

static inline bool faults_allow(faults allowed, gw_status status)
{
    return allowed ? status > 0 && status < 32 && (allowed & FAULT(status)) : status == GW_OK;
}

/** What is wrong with the view by itself. */
faults view_faults(const gw_view *view);

/* The rest is for views without faults. */

int64_t view_count(const gw_view *view);

/** The offset of element `index`, in travelling order. */
int64_t view_place(const gw_view *view, int64_t index);

enum { FOOTPRINT_BYTES = 512 };

/* How often a view of at most FOOTPRINT_BYTES names each byte: 0, 1, or 2 for more. */
typedef struct footprint {
    unsigned char times[FOOTPRINT_BYTES];
} footprint;

footprint footprint_of(const gw_view *view);
bool footprint_repeats(const footprint *a);
bool footprints_meet(const footprint *a, const footprint *b);

#endif
