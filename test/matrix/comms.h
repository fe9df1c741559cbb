/* The communicators that the cases run on, and their heaps. Each is made when it is first needed.
 */
#ifndef MATRIX_COMMS_H
#define MATRIX_COMMS_H

#include "plan.h"

/** Collective over the world. */
void comms_start(void);
void comms_stop(void);

/** Collective over the ranks of the case. */
gw_comm comm_for(const plan *p);

/** Memory for one view of a side, in a heap of comm_for(p) if the plan says so. */
array place_array(const plan *p, const side_plan *side, int which, int view);

#endif
