#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[MESSAGE_CAPACITY];

void status_set_message(const char *format, ...)
{
    char text[MESSAGE_CAPACITY]; /* the arguments may point into `message` */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}

void status_add_context(const char *format, ...)
{
    char context[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    status_set_message("%s: %s", context, message);
}

const char *status_message(void)
{
    return message;
}

const char *status_name(gw_status status)
{
#define NAME(status) [status] = #status
    static const char *const names[] = {
        NAME(GW_OK),
        NAME(GW_ERR_ARGUMENT),
        NAME(GW_ERR_HANDLE),
        NAME(GW_ERR_STATE),
        NAME(GW_ERR_BOUNDS),
        NAME(GW_ERR_OVERLAP),
        NAME(GW_ERR_MISMATCH),
        NAME(GW_ERR_RANK),
        NAME(GW_ERR_TRUNCATED),
        NAME(GW_ERR_UNSUPPORTED),
        NAME(GW_ERR_NO_MEMORY),
        NAME(GW_ERR_NO_DEVICE),
        NAME(GW_ERR_DEVICE),
        NAME(GW_ERR_MPI),
        NAME(GW_ERR_SETTING),
        NAME(GW_ERR_OPERATOR),
    };
#undef NAME
    return status >= 0 && (size_t)status < COUNT_OF(names) ? names[status] : "unknown status";
}
