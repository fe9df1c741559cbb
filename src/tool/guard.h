/* Having the last word when MPI crashes, hangs or ends the process. */
#ifndef GW_TOOL_GUARD_H
#define GW_TOOL_GUARD_H

#include "tool/tool.h"

enum ending { ENDING_CRASH, ENDING_HANG, ENDING_KILL };

/*
 * Rank 0 calls this on a thread of its own, while the others stand still, and exits with its
 * result. `what` is a whole sentence that names the step. It must not call MPI or allocate.
 */
typedef int last_words(enum ending ending, const char *what);

/* After session_open, since MPI and UCX install signal handlers too. */
void guard_start(double seconds, last_words *report);

/* Name what comes next, and give it that many seconds; or give the same step as many again. */
PRINTF_LIKE(1, 2) void guard_step(const char *format, ...);
void guard_renew(void);
void guard_stop(void);

/*
 * An MPI that takes device memory for host memory faults on it, and nothing could be tried after
 * that. So a fault within these two ranges is answered with blank host pages at the same address:
 * MPI finishes its call on them, and stays usable. The GPU's own mapping is not affected.
 */
void guard_cover(const void *first, const void *second, size_t bytes);

/* Take those pages away again, and tell whether any were needed. */
bool guard_uncover(void);

#endif
