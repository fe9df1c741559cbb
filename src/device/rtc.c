#include "device/rtc.h"

#include <stdlib.h>

enum { RTC_OK = 0 };

static gw_status report(const struct rtc *rtc, void *program, const char *target, int code)
{
    size_t bytes = 0;
    char *log = rtc->log_bytes(program, &bytes) == RTC_OK ? calloc(1, bytes + 1) : NULL;
    if (log)
        rtc->log(program, log);
    status_set_message("%s can't compile with %s (error %d): %s", rtc->name, target, code,
                       log ? log : "no log");
    free(log);
    return GW_ERR_DEVICE;
}

gw_status rtc_compile(const struct rtc *rtc, const char *source, const char **options, int count,
                      void **image, size_t *bytes)
{
    void *program = NULL;
    *image = NULL;
    int code = rtc->create(&program, source, "gangway.hip", 0, NULL, NULL);
    if (code != RTC_OK)
        return fail(GW_ERR_DEVICE, "%sCreateProgram failed with error %d", rtc->name, code);

    gw_status status = GW_OK;
    code = rtc->compile(program, count, options);
    if (code == RTC_OK)
        code = rtc->code_bytes(program, bytes);
    if (code == RTC_OK && !(*image = malloc(*bytes)))
        status = fail(GW_ERR_NO_MEMORY, "out of memory for %zu bytes of kernel code", *bytes);
    else if (code != RTC_OK || (code = rtc->code(program, *image)) != RTC_OK)
        status = report(rtc, program, options[0], code);
    rtc->destroy(&program);
    if (status != GW_OK) {
        free(*image);
        *image = NULL;
    }
    return status;
}
