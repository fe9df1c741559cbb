/* Plans between the neighbours of a line of ranks, on a communicator that asks for a protocol. */
#ifndef TEST_RING_H
#define TEST_RING_H

#include "sample.h"

enum shape { BOTH_WAYS, UPWARDS, OPEN_LINE };
enum { BELOW, ABOVE, NEIGHBOURS };

typedef struct ring {
    gw_request plan;
    int32_t peers[NEIGHBOURS];
    array send[NEIGHBOURS], recv[NEIGHBOURS];
    enum shape shape;
    int step;
} ring;

/** The loop `for (int p = 0; with_protocol(p); p++)` takes each in turn as `protocol`. */
bool with_protocol(int index);
extern const char *protocol;

/** A copy of the world that asks for `protocol`, and that the tests share. */
gw_comm asking(void);
gw_protocol protocol_number(void);

ring ring_new(gw_comm comm, enum shape shape, gw_memory memory, int32_t tag);

/** Fill the sends with the next step's numbers, as a kernel on `stream` would. */
void ring_fill(ring *r, gw_stream stream);

/** The first number that `sender` sends towards `neighbour` in a step. */
int32_t ring_number(int32_t sender, int neighbour, int step);

/** Check that the latest step's numbers have arrived, without waiting for any stream. */
void ring_check(ring *r);

/** Fill, run and check. BLOCKING is gw_run. Returns whether `protocol` was used. */
bool ring_step(ring *r, call_mode mode, gw_stream stream);

void ring_free(ring *r);

#define NEED_THREE_RANKS()                                                                         \
    NEED_SIM();                                                                                    \
    if (world_size < 3)                                                                            \
    SKIP("needs three ranks")

#endif
