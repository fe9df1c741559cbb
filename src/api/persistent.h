#ifndef GW_API_PERSISTENT_H
#define GW_API_PERSISTENT_H

#include "driver/request.h"

/* What gw_run does with an inactive persistent request that no other thread can use. */
gw_status persistent_run(const char *name, struct request *request, gw_stream stream,
                         gw_envelope *envelope);

#endif
