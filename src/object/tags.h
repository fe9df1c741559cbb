/*
 * The tags of Gangway's own messages on private communicators. Each receiver chooses its own, and
 * tells its senders, so no two things that are alive ever share one. Thread-safe.
 */
#ifndef GW_OBJECT_TAGS_H
#define GW_OBJECT_TAGS_H

#include "base/status.h"

/* Tags below this one are never taken. Ranks use them to tell each other those that are. */
#define FIRST_OWN_TAG 8192

/* All who give the same `key` get the same tag, unless that is 0. */
gw_status tag_take(uint64_t key, int32_t *tag);

/* `tag` may be 0, for none. */
void tag_give(int32_t tag);

#endif
