/* What the unit tests share: a list that they join, and arrays of consecutive numbers. */
#ifndef TEST_UNIT_H
#define TEST_UNIT_H

#include "array.h"
#include "gpu.h"
#include "modes.h"
#include "world.h"

/** Define a test. It is reported as FILE/name. */
#define UNIT(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void enlist_##name(void)                                   \
    {                                                                                              \
        unit_enlist(__FILE__, #name, name);                                                        \
    }                                                                                              \
    static void name(void)

void unit_enlist(const char *file, const char *name, void (*run)(void));

/** Run the tests whose names contain one of the arguments, or all. */
int unit_run(int argc, char **argv);

/** The other rank of this pair. */
#define PEER  (world_rank ^ 1)
#define READY GW_STREAM_NONE

/** The first number that `rank` sends, where it doesn't matter which. */
static inline int32_t from_rank(int32_t rank)
{
    return 1000 * (rank + 1);
}

/** An uploaded array of i32 with a buffer handle, holding first, first + 1, ... */
array numbers_in(gw_memory memory, layout_kind layout, int64_t count, int32_t first);

/** The same in the usual memory, holding this rank's numbers. */
array my_numbers(layout_kind layout, int64_t count);

/** The same, holding nothing but guard bytes. */
array blank(layout_kind layout, int64_t count);

/** Put first, first + 1, ... into `count` elements of the image from `start` on. */
void write_numbers(array *a, int64_t start, int64_t count, int32_t first);

/** Fill `a` and its image with first, first + 1, ... */
void fill_now(array *a, int32_t first);

enum { LATE_MS = 15 };

/** Queue slow work, and behind it a kernel that fills `a` with first, first + 1, ... */
void fill_late(array *a, int32_t first, gw_stream stream, int milliseconds);

/** Check that `a` holds first, first + 1, ... between intact guards. */
#define CHECK_HOLDS(a, first) (write_numbers(a, 0, (a)->count, first), CHECK_ARRAY(a))

/** The same, and free it. */
#define FINISH_WITH(a, first) (CHECK_HOLDS(a, first), array_free(a))

/** Check that `a` equals its image, and free it. */
#define FINISH(a) (CHECK_ARRAY(a), array_free(a))

/** A borrowed view of `count` elements in host memory. */
gw_view host_view(void *base, gw_type type, int64_t count);

/** An envelope with its size set, and nonsense in its other fields. */
gw_envelope new_envelope(void);

#define CHECK_ENVELOPE(envelope, from, with_tag, length)                                           \
    (CHECK_EQ((envelope).source, from), CHECK_EQ((envelope).tag, with_tag),                        \
     CHECK_EQ((envelope).bytes, length), CHECK_EQ((envelope).cancelled, 0))

/** Send an array to PEER, and receive PEER's. */
void swap_with_peer(const array *send, const array *recv, gw_stream stream);

/** Check that this rank still gets through to PEER, and that no stray message is waiting. */
void check_line_is_clear(void);

/** Begin to send an array to PEER and to receive PEER's, in the driver's mode. */
gw_status drive_swap(driver *d, const array *send, const array *recv, int32_t tag);

/** The sum of the owner tokens that are waiting, so that a repeat or a stranger shows. */
uint64_t collect(void);

/** Make progress until there are some. */
uint64_t await_tokens(void);

/** A copy of `a` whose view has a buffer handle of its own, with `token` as the owner. */
array owned_by(array a, uint64_t token);

/** Wait for a simulated stream with no call to Gangway or HIP. */
void watch_until_idle(gw_stream stream);

/** The condition of a loop over the modes, which names each as the step of the test. */
bool in_mode(call_mode mode);

#define NEED_HELD_STREAMS()                                                                        \
    NEED_SIM();                                                                                    \
    if (!mode_returns_at_once(ENQUEUED))                                                           \
    SKIP("enqueued calls block here")

gw_request start_send(const array *a, int32_t tag, gw_stream stream);
gw_request start_recv(const array *a, int32_t tag, gw_stream stream);
gw_stream new_stream(void);
void barrier(void);

#endif
