/* Finding and starting the simulator's other parts. Both libraries have a copy. */
#ifndef HIPSIM_SPAWN_H
#define HIPSIM_SPAWN_H

#include <sys/types.h>

/* The folder that holds hip5, hip6 and hip7. */
const char *simulator_folder(void);

/* Start a program with `file` as its descriptor `as`. Return its id, or -1 and set errno. */
pid_t spawn(const char *const *arguments, int file, int as);

#endif
