/* Driving a run-time compiler. hiprtc has NVRTC's interface under other names. */
#ifndef GW_DEVICE_RTC_H
#define GW_DEVICE_RTC_H

#include "base/status.h"

struct rtc {
    const char *name;
    int (*create)(void **, const char *, const char *, int, const char **, const char **);
    int (*compile)(void *, int, const char **);
    int (*log_bytes)(void *, size_t *);
    int (*log)(void *, char *);
    int (*code_bytes)(void *, size_t *);
    int (*code)(void *, char *);
    int (*destroy)(void **);
};

/* The first option names the target. `image` is the caller's to free. */
gw_status rtc_compile(const struct rtc *rtc, const char *source, const char **options, int count,
                      void **image, size_t *bytes);

#endif
