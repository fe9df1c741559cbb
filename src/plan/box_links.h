/* One rank's boxes: checking them, and cutting their views into the links of an exchange plan. */
#ifndef GW_PLAN_BOX_LINKS_H
#define GW_PLAN_BOX_LINKS_H

#include "plan/boxes.h"
#include "plan/exchange.h"

/* As gw_redistribute_init got them. What a rank has is its SEND side. */
struct boxes {
    const gw_box *items[SIDES];
    int64_t count, size;
    const int64_t *period;
    int32_t period_axes, flags, tag;
};

struct box_links {
    const struct boxes *boxes;
    struct call whole; /* an operand for each field and side, which is empty if its box is */
    int64_t room[ROOM_ON_STACK];
    struct cutting *cuttings;
    gw_link *links;
    int64_t count, capacity;
};

/* Check the boxes. Whatever the result, close it. */
gw_status box_links_open(struct box_links *links, const struct boxes *boxes);
void box_links_close(struct box_links *links);

/* A field's boxes. One that is absent or empty is null. */
void box_links_field(const struct box_links *links, int32_t field, const gw_box *pair[SIDES]);

/* Add what `rank` sends and receives of a field. */
gw_status box_links_add(struct box_links *links, int32_t field, const struct atlas *atlas,
                        int32_t rank);

/* After the last field: give the list. */
gw_status box_links_finish(struct box_links *links, struct links *list);

#endif
