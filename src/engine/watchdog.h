/* The thread that ends the job when a wait outlasts GANGWAY_TIMEOUT. It calls neither MPI nor the
 * GPU. */
#ifndef GW_ENGINE_WATCHDOG_H
#define GW_ENGINE_WATCHDOG_H

/* Start it, unless it is running. */
void watchdog_start(void);

#endif
