/* Exchange plans: from a list of links to one message for each peer. */
#ifndef GW_PLAN_EXCHANGE_H
#define GW_PLAN_EXCHANGE_H

#include "base/arguments.h"
#include "call/call.h"

#include <string.h>

/* As gw_exchange_init got them. */
struct links {
    const gw_link *items;
    int64_t count, size;
    int32_t tag;
    /* The caller's views are in the links to GW_PROC_NULL, and the rest are cut from them. */
    bool derived;
    bool borrows;    /* the views need no buffer handles: the plan is pointed anew for each run */
    bool overwrites; /* receives may overlap sends, so all is packed before anything arrives */
    bool combines;
    gw_op op; /* if so; it has not been checked */
};

/* With 0 in the fields that the caller's version lacks. */
static inline gw_link link_at(const struct links *links, int64_t index)
{
    gw_link link = {0};
    memcpy(&link, argument_element(links->items, index, links->size),
           MIN((size_t)links->size, sizeof link));
    return link;
}

/* Check a `struct links`, fill in a call whose communicator is set, and compare with the peers. */
gw_status exchange_describe(struct call *call, const void *given);

#endif
