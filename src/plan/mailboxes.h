/* Agreeing with the peers on this node which of a plan's messages go through mailboxes. */
#ifndef GW_PLAN_MAILBOXES_H
#define GW_PLAN_MAILBOXES_H

#include "call/call.h"
#include "device/runtime.h"
#include "plan/trade.h"

/* The part of a rank's offer to a peer that is about their mailbox. */
struct mail_offer {
    uint64_t node;         /* 0 if there are no messages between them */
    uint8_t places[SIDES]; /* where it would have the slots: see `enum place` */
    char gpu[sizeof((struct device_description *)NULL)->address]; /* if that is on its device */
    bool joins; /* it has a plan with this tag and this peer already */
};

/* One peer. */
struct correspondent {
    int32_t rank;                    /* on the channel */
    struct message *messages[SIDES]; /* either may be null */
    struct mail_offer mine, theirs;
    bool agrees; /* both ranks have found that their offers match */
    struct mailbox *mailbox;
};

struct correspondence {
    struct correspondent *peers;
    int32_t count;

    /* Room for the trades, which must not fail on one rank alone. */
    int32_t *ranks;
    struct mail_reply *mine, *theirs;
};

/* Cut the arrays from `holder`, and clear the peers. */
gw_status mailboxes_open(struct correspondence *all, struct call *holder, int32_t count);

/* Fill in `mine`, given the ranks and messages. `series` is 0 for a plan that matches no other. */
gw_status mailboxes_offer(struct correspondence *all, struct call *plan, uint64_t series);

/*
 * Given `theirs` and `agrees`, set up what both ranks of a pair can have, and leave the rest to
 * MPI. The peers that agree count on this call, even if the plan has failed because of another.
 */
gw_status mailboxes_settle(struct correspondence *all, struct call *plan, struct traders traders);

#endif
