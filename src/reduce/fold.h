/* Combining the ranks' slices in rank order, on the host or on the device, with the same bits. */
#ifndef GW_REDUCE_FOLD_H
#define GW_REDUCE_FOLD_H

#include "reduce/fold_job.h"
#include "reduce/operator.h"

/* Fill in the parts of `job` that stand for a built-in operator on `type`. */
void fold_describe(struct fold_job *job, enum builtin op, gw_type type);

void fold_host(const struct fold_job *job, gw_type type);

/* The same with a user's function. Returns false if that fails. */
bool fold_user(const struct fold_job *job, const struct user_function *user);

/* Whether there is a kernel on `device`; it must be current, for fold_device too. */
bool fold_has_kernel(int32_t device);
gw_status fold_device(const struct fold_job *job, int32_t device, gw_stream stream);

/* The GPU does `other` instead if, by then, `*use_other` in its memory is not 0. */
gw_status fold_device_either(const struct fold_job *job, const struct fold_job *other,
                             const long *use_other, int32_t device, gw_stream stream);

#endif
