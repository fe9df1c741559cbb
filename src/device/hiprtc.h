/* The compiler entries of HIP's runtime table. */
#ifndef GW_DEVICE_HIPRTC_H
#define GW_DEVICE_HIPRTC_H

#include "base/status.h"

/* Say which runtime the compiler must belong to. It is large, so it is loaded on first use. */
void hiprtc_attach(void *hip_library, int32_t hip_version);

const char *hiprtc_identity(void);
gw_status hiprtc_compile(const char *source, const char *architecture, void **image, size_t *bytes);

#endif
