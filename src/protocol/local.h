/*
 * What a rank does between two steps of messages: copies and folds, wherever its wires are. On a
 * GPU, which must be current, they are queued on Gangway's own stream, so that they cost one wait.
 */
#ifndef GW_PROTOCOL_LOCAL_H
#define GW_PROTOCOL_LOCAL_H

#include "pipeline/transfer.h"
#include "reduce/fold.h"

struct local {
    struct transfer *transfer;
    bool on_gpu;
    bool queued;
    gw_stream stream;
    gw_status status; /* after a failure, nothing more is done */
};

/* Runs of bytes that lie `stride` apart. The last is as long as `bytes` leaves it. */
struct runs {
    char *first;
    int64_t run, stride, bytes;
};

/* On a GPU, either may be in host memory. */
void local_copy(struct local *local, char *to, const char *from, int64_t bytes);

void local_move_runs(struct local *local, struct runs runs, char *together,
                     enum direction direction);

/* The layout of the pieces is filled in: `bytes` at `memory`. At most once between two waits. */
void local_pack_pieces(struct local *local, char *memory, int64_t bytes, struct pieces pieces,
                       char *wire);

/* Take now what that needs for so many pieces, whose `items` it uses as room. */
gw_status local_prepare_pieces(const struct local *local, struct pieces pieces);

void local_fold(struct local *local, const struct fold_job *job, gw_type type);

/* Wait until all is done, and report. */
gw_status local_finish(struct local *local);

#endif
