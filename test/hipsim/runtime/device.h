/* What the simulated GPU is like. */
#ifndef HIPSIM_DEVICE_H
#define HIPSIM_DEVICE_H

#include <stdbool.h>

enum { MAX_SHARED_BYTES = 65536, MAX_GRID_YZ = 65536 };

/* Whether kernels on `device` may touch the memory of `owner`. */
bool device_reaches(int device, int owner);

#endif
