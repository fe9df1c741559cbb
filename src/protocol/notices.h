/*
 * Small messages by which a plan and its peers tell each other what they will do, beside its data.
 * They come in rounds. In each, every rank sends each peer both notices, whether or not it stays to
 * hear theirs, so the rounds of two ranks always pair up and nobody has to wait.
 */
#ifndef GW_PROTOCOL_NOTICES_H
#define GW_PROTOCOL_NOTICES_H

#include "object/communicator.h"

enum notice_stage { FIRST_NOTICE, SECOND_NOTICE, NOTICE_STAGES };

/* One thread at a time may use it. */
struct notices;

/* With room for `most_peers`. They are to send on `*tag`, which is taken for `key`: see tags.h. */
gw_status notices_open(struct communicator *channel, int32_t most_peers, uint64_t key, int32_t *tag,
                       struct notices **notices);

/* Before the first round. Returns the peer's number in the calls below. */
int32_t notices_add_peer(struct notices *notices, int32_t rank, int32_t tag);

/* Begin a round, in which each stage must then be told once to each peer, in order. */
gw_status notices_begin(struct notices *notices);
gw_status notices_tell(struct notices *notices, enum notice_stage stage, int32_t peer,
                       uint64_t notice);

/* What a peer has said in this round, or null so far. */
const uint64_t *notices_hear(struct notices *notices, enum notice_stage stage, int32_t peer);

/* Give them up, if there are any. Any thread may, and it calls no MPI. */
void notices_close(struct notices *notices);

/* When MPI is about to end: withdraw the receives that no peer has answered. */
void notices_stop(void);

#endif
