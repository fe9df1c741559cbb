#ifndef TEST_CALLS_H
#define TEST_CALLS_H

#include "model.h"
#include "modes.h"

/** Begin this rank's part of a step from SEND on, if it has one, in the driver's mode. */
gw_status step_call(const model *m, const step *s, driver *d, const gw_view *from,
                    const gw_view *to, gw_comm comm);

bool step_involves_this_rank(const model *m, const step *s);

#endif
