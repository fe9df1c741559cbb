/* From the caller's views to the operands of a call. */
#ifndef GW_API_VIEW_H
#define GW_API_VIEW_H

#include "engine/call.h"

/*
 * Check `view` and add it to the operands of a side, for which there must be room. `size` is that
 * of an array's element, or 0 to use the view's own. The caller names the view in any failure.
 */
gw_status view_resolve(struct call *call, enum side side, const gw_view *view, int64_t size);

/* The same for the only view of a side, which is named `argument`. */
gw_status view_resolve_one(struct call *call, enum side side, const gw_view *view,
                           const char *argument);

/* The same for an array of `count` views, which is named `argument`. Makes the room. */
gw_status view_resolve_list(struct call *call, enum side side, const gw_view *views, int32_t count,
                            int64_t size, const char *argument);

/* Fail unless every operand is kept alive by a buffer handle. */
gw_status views_require_buffers(const struct call *call);

#endif
