/*
 * The elements of a user operator travel in frames, each of which is one element to MPI.
 *
 * MPI has no way for an operator to fail, and runs it on only some of the ranks. A mark in the
 * frame carries a failure to every rank whose result it spoils, with no further message.
 */
#ifndef GW_REDUCE_FRAME_H
#define GW_REDUCE_FRAME_H

#include "reduce/operator.h"

struct framing {
    int64_t element;
    int64_t payload; /* bytes of elements in a full frame */
    int64_t stride;  /* bytes of a frame */
};

/* Frames that suit blocks of up to `bytes`. Sizes are few, as each needs an MPI datatype. */
struct framing frame_choose(int64_t element, int64_t bytes);

/* Put `bytes` of elements into frames. Returns the end of the last. */
char *frame_write(const struct framing *framing, char *frames, const char *from, int64_t bytes);

/* Take them out again. Returns false, and writes nothing, if any frame is marked. */
bool frame_read(const struct framing *framing, const char *frames, char *to, int64_t bytes);

/* Apply the function to `count` frames. Returns false if it failed just now. */
bool frame_combine(const struct user_function *user, const char *in, char *inout, int64_t count);

#endif
