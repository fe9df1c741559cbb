/*
 * What a plan and one peer on its node have in place of MPI. Each has two slots in shared host or
 * device memory, which the other packs into by turns, and a cache line of flags that only the other
 * writes. Messages are numbered from 1 in each direction, and message n uses slot n % 2:
 *
 *     sender                                   receiver
 *     pack n, mailbox_fill(n)         ---->    mailbox_is_filled(n), unpack n
 *     mailbox_has_room(n + 2), pack   <----    mailbox_empty(n)
 *
 * A run that sends n ends only once there is room for n + 1. So a start never has to wait or to put
 * off its pack, and a rank that then blocks in plain MPI owes its peer nothing. That asks no more
 * than a synchronous send does: a receiver that has started n has unpacked n - 1.
 *
 * Ordering. Each arrow is a release store and an acquire load of one word. The first puts the
 * pack's stores before the unpack's loads. The second puts those loads before the stores that
 * overwrite the slot: x86 gives that for nothing, but Arm may let a store overtake earlier loads,
 * and needs the stlr and ldar that these become. No word has two writers, and nothing depends on
 * the order of a store and a later load, so there is no need of a full fence. A GPU's pack or
 * unpack has been seen to end before its flag is set, and device slots are not cached.
 */
#ifndef GW_OBJECT_MAILBOX_H
#define GW_OBJECT_MAILBOX_H

#include "heap/imports.h"
#include "object/threads.h"

#include <pthread.h>

enum way { OUTWARD, INWARD, WAYS };

/* For each slot, the number of the latest message. */
struct mailbox_flags {
    _Atomic uint64_t filled[2];  /* that the peer has put into this rank's slot */
    _Atomic uint64_t spoilt[2];  /* that the peer has failed to */
    _Atomic uint64_t emptied[2]; /* that the peer has taken from its own */
    _Atomic bool left;           /* the peer will touch this rank's memory no more */
};

/* The messages that go one way. */
struct mailbox_way {
    int64_t bytes;  /* of each; 0 if they go by MPI */
    int32_t device; /* on which this rank packs or unpacks them, or GW_DEVICE_AUTO for the host */
    char *slots[2];
    uint64_t started; /* how many runs have taken a number */
    uint64_t last;    /* the number after which MPI takes over: see mailbox_close */
};

struct mailbox {
    struct mailbox_flags *own, *peers; /* both null until it is connected */
    struct mailbox_way ways[WAYS];
    _Atomic uint64_t emptied[2]; /* what the peer has been told, without fetching its line */
    _Atomic bool closed;

    /* Plans with one tag share it. `key` is 0 for a plan that matches no other. */
    uint64_t key;
    int32_t holders;
    pthread_mutex_t numbering;

    /* Flags and host slots, then device slots. */
    struct exported *exported[2];
    struct imported imported[2];
    struct mailbox *next_retired;
};

/* Plain data, from which the peer connects. */
struct mailbox_address {
    struct export_address blocks[2];
};

/* A mailbox that carries nothing yet. If `key` is not 0, mailbox_find returns it from now on. */
gw_status mailbox_create(uint64_t key, struct mailbox **mailbox);

/* Another reference to the one with `key`, or null. */
struct mailbox *mailbox_find(uint64_t key);

/* `mailbox` may be null. Its memory is used again once the peer has dropped its own too. */
void mailbox_drop(struct mailbox *mailbox);

/*
 * Set `bytes` and `device` of both ways, alike on both ranks; then export, trade addresses and
 * connect. If either rank fails in any of that, both must disconnect once they know.
 */
gw_status mailbox_export(struct mailbox *mailbox, struct mailbox_address *address);
gw_status mailbox_connect(struct mailbox *mailbox, const struct mailbox_address *peers);
void mailbox_disconnect(struct mailbox *mailbox);

/*
 * Plans with one tag match in any order, which slots can't do. So when a second one joins, the two
 * ranks hand over to MPI, after the messages that either has started. The first call tells how many
 * this rank has, and keeps it from starting more until the second. There `peers` is what the peer
 * was told, or null if it has dropped its mailbox.
 */
void mailbox_begin_closing(struct mailbox *mailbox, uint64_t started[WAYS]);
void mailbox_close(struct mailbox *mailbox, const uint64_t *peers);

/* Free the shared memory that no mailbox uses. That waits for devices. */
void mailboxes_trim(void);

/* Whether any message is still to go that way. */
bool mailbox_carries(struct mailbox *mailbox, enum way way);

uint64_t mailbox_number_shared(struct mailbox *mailbox, enum way way);

/* The number of the next message, or 0 if that is to go by MPI. */
static inline uint64_t mailbox_number(struct mailbox *mailbox, enum way way)
{
    struct mailbox_way *own = &mailbox->ways[way];
    return mailbox->key ? mailbox_number_shared(mailbox, way) : ++own->started;
}

/* Take back the latest number, for a run that has sent or received nothing. */
void mailbox_withdraw(struct mailbox *mailbox, enum way way, uint64_t number);

static inline char *mailbox_slot(const struct mailbox *mailbox, enum way way, uint64_t number)
{
    return mailbox->ways[way].slots[number % 2];
}

/* A peer that has left reads nothing more, so all that is sent to it is dropped. */
static inline bool mailbox_has_room(const struct mailbox *mailbox, uint64_t number)
{
    const struct mailbox_flags *own = mailbox->own;
    return atomic_load_explicit(&own->emptied[number % 2], memory_order_acquire) + 2 >= number ||
           atomic_load_explicit(&own->left, memory_order_acquire);
}

static inline void mailbox_fill(const struct mailbox *mailbox, uint64_t number, bool spoilt)
{
    if (UNLIKELY(spoilt))
        atomic_store_explicit(&mailbox->peers->spoilt[number % 2], number, memory_order_relaxed);
#ifdef __x86_64__ /* where a release is a plain store, which non-temporal ones may pass */
    __builtin_ia32_sfence();
#endif
    atomic_store_explicit(&mailbox->peers->filled[number % 2], number, memory_order_release);
}

static inline bool mailbox_is_filled(const struct mailbox *mailbox, uint64_t number)
{
    return atomic_load_explicit(&mailbox->own->filled[number % 2], memory_order_acquire) >= number;
}

/* For a message that has been seen to fill its slot. */
static inline bool mailbox_is_spoilt(const struct mailbox *mailbox, uint64_t number)
{
    return atomic_load_explicit(&mailbox->own->spoilt[number % 2], memory_order_relaxed) == number;
}

void mailbox_empty_among_threads(struct mailbox *mailbox, uint64_t number);

/* It may be called twice for a message, the second time however late. */
static inline void mailbox_empty(struct mailbox *mailbox, uint64_t number)
{
    _Atomic uint64_t *told = &mailbox->emptied[number % 2];
    if (atomic_load_explicit(told, memory_order_relaxed) >= number)
        return;
    if (UNLIKELY(atomic_load_explicit(&threads.shared, memory_order_relaxed)))
        mailbox_empty_among_threads(mailbox, number);
    else
        atomic_store_explicit(&mailbox->peers->emptied[number % 2], number, memory_order_release);
    atomic_store_explicit(told, number, memory_order_relaxed);
}

#endif
