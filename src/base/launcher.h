/* What the program that started this process says about the job, before MPI is running. */
#ifndef GW_BASE_LAUNCHER_H
#define GW_BASE_LAUNCHER_H

#include "base/settings.h"

struct launcher {
    const char *name; /* null if the process was started by hand */
    int64_t family;   /* the FAMILY_* of its own MPI's libmpi, or FAMILY_AUTO if it serves any */
    int32_t ranks;    /* 0 if it doesn't say */
    int32_t local_rank;
};

struct launcher launcher_detect(void);

#endif
