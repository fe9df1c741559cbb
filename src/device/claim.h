/*
 * Letting one of a user's processes on a node make an image that several of them need.
 *
 * A claim is a listening socket with an abstract name. So it holds for one node, needs no file
 * system and no locks on one, and ends with its process. It only saves time: nothing here fails.
 */
#ifndef GW_DEVICE_CLAIM_H
#define GW_DEVICE_CLAIM_H

#include "base/status.h"

#define NO_CLAIM (-1)

/*
 * Take the claim to `name`. If another process has it, return NO_CLAIM once that one lets go, dies,
 * is stopped or has taken `patience_ms`, or has handed over `*image` for the caller to free.
 */
int claim_or_wait(uint64_t name, int patience_ms, void **image, size_t *bytes);

/* Both take NO_CLAIM too. */
void claim_drop(int claim);

/* Hand a copy of `image` to those who wait or come later, until none has for `linger_ms`. */
void claim_serve(int claim, const void *image, size_t bytes, int linger_ms);

#endif
