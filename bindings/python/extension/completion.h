/* The calls that complete requests. A wait is a loop of tests, so that a signal can interrupt it.
 */
#ifndef COMPLETION_H
#define COMPLETION_H

#include "request.h"

/* `envelope` may be null. After an interruption the request is still active. */
bool completion_wait(struct request *request, gw_envelope *envelope);

extern PyMethodDef completion_methods[];

#endif
