/* The compiler entries of CUDA's runtime table. */
#ifndef GW_DEVICE_NVRTC_H
#define GW_DEVICE_NVRTC_H

#include "base/status.h"

/* Say which driver must load the code. The compiler is large, so it is loaded on first use. */
void nvrtc_attach(int32_t driver_major);

const char *nvrtc_identity(void);
gw_status nvrtc_compile(const char *source, const char *architecture, void **image, size_t *bytes);

#endif
