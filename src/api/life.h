/* Starting and stopping Gangway. */
#ifndef GW_API_LIFE_H
#define GW_API_LIFE_H

#include "base/status.h"

gw_status life_start(int32_t thread_level, const char *mpi_path);
gw_status life_stop(void);

#endif
