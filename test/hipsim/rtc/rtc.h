/* The simulated hiprtc, which compiles kernels into a shared library for the CPU. */
#ifndef HIPSIM_RTC_H
#define HIPSIM_RTC_H

#include "hip.h"

#include <stdbool.h>
#include <stdio.h>

struct rtc_file {
    char *name, *text;
};

struct rtc_program {
    struct rtc_file *files; /* the source, then its headers */
    int file_count;
    char *log, *code;
    size_t log_bytes, code_bytes;
};

/* Count a call, and return the error that a test has asked for. It lives in libamdhip64. */
hiprtcResult hipsim_enter_rtc(const char *function);

/* Set the program's code, and write any complaints to `log`. */
hiprtcResult rtc_compile(struct rtc_program *program, int option_count, const char *const *options,
                         FILE *log);

/* Write the definition of hipsim_kernel_NAME for each kernel in the preprocessed `source`. */
void rtc_describe_kernels(const char *source, FILE *out);

#endif
