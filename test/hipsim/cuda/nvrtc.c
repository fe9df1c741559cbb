/* NVRTC's entry points, over the simulated hiprtc, whose results have the same numbers. */
#include "cuda_api.h"
#include "rtc/rtc.h"

#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

static const int known[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

struct program {
    hiprtcProgram inner;
    bool machine_code; /* it was compiled for sm_NN, and not for compute_NN */
};

int nvrtcVersion(int *major, int *minor)
{
    *major = SIMULATED_MAJOR;
    *minor = SIMULATED_MINOR;
    return NVRTC_SUCCESS;
}

int nvrtcGetNumSupportedArchs(int *count)
{
    *count = LENGTH(known);
    return NVRTC_SUCCESS;
}

int nvrtcGetSupportedArchs(int *architectures)
{
    memcpy(architectures, known, sizeof known);
    return NVRTC_SUCCESS;
}

int nvrtcCreateProgram(void **program, const char *source, const char *name, int header_count,
                       const char *const *headers, const char *const *header_names)
{
    struct program *made = program ? calloc(1, sizeof *made) : NULL;
    if (!made)
        return NVRTC_ERROR_INVALID_INPUT;
    int result =
        hiprtcCreateProgram(&made->inner, source, name, header_count, headers, header_names);
    if (result == NVRTC_SUCCESS)
        *program = made;
    else
        free(made);
    return result;
}

int nvrtcDestroyProgram(void **program)
{
    if (!program || !*program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    int result = hiprtcDestroyProgram(&((struct program *)*program)->inner);
    if (result == NVRTC_SUCCESS) {
        free(*program);
        *program = NULL;
    }
    return result;
}

static const char *after(const char *prefix, const char *text)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Unlike hiprtc, it takes none of the host compiler's options, such as -O3. */
static bool is_option(const char *option)
{
    static const char *const starts[] = {
        "-D",     "-U",     "-I",        "--std=",          "-std=",          "--fmad=",
        "-fmad=", "--ftz=", "-lineinfo", "--use_fast_math", "-default-device"};
    for (size_t i = 0; i < LENGTH(starts); i++)
        if (after(starts[i], option))
            return true;
    return false;
}

/* The number of a known sm_NN or compute_NN, or 0. */
static int number_of(const char *target)
{
    const char *digits = after("sm_", target) ? after("sm_", target) : after("compute_", target);
    for (size_t i = 0; digits && i < LENGTH(known); i++)
        if (strtol(digits, NULL, 10) == known[i])
            return known[i];
    return 0;
}

int nvrtcCompileProgram(void *program, int option_count, const char *const *options)
{
    struct program *own = program;
    const char *passed[64] = {"-DHIPSIM_CUDA"};
    const char *target = "compute_52";
    int count = 1;
    if (!own || option_count > (int)LENGTH(passed) - 2)
        return NVRTC_ERROR_INVALID_INPUT;
    for (int i = 0; i < option_count; i++) {
        const char *value = after("--gpu-architecture=", options[i]);
        if (value || (value = after("-arch=", options[i])))
            target = value;
        else if (is_option(options[i]))
            passed[count++] = options[i];
        else
            return NVRTC_ERROR_INVALID_OPTION;
    }
    int number = number_of(target);
    if (number == 0)
        return NVRTC_ERROR_INVALID_OPTION;
    own->machine_code = after("sm_", target);
    /* Code that this device can't run is marked as another's, so that it won't load. */
    if (own->machine_code ? number != SIMULATED_SM : number > SIMULATED_SM)
        passed[count++] = "--gpu-architecture=another";
    return hiprtcCompileProgram(own->inner, count, passed);
}

/* Its log has a terminating zero. */
int nvrtcGetProgramLogSize(void *program, size_t *bytes)
{
    int result = hiprtcGetProgramLogSize(((struct program *)program)->inner, bytes);
    *bytes += result == NVRTC_SUCCESS;
    return result;
}

int nvrtcGetProgramLog(void *program, char *log)
{
    hiprtcProgram inner = ((struct program *)program)->inner;
    log[inner->log_bytes] = '\0';
    return hiprtcGetProgramLog(inner, log);
}

int nvrtcGetCUBINSize(void *program, size_t *bytes)
{
    *bytes = 0;
    return ((struct program *)program)->machine_code ? nvrtcGetPTXSize(program, bytes)
                                                     : NVRTC_SUCCESS;
}

int nvrtcGetCUBIN(void *program, char *code)
{
    return ((struct program *)program)->machine_code ? nvrtcGetPTX(program, code) : NVRTC_SUCCESS;
}

int nvrtcGetPTXSize(void *program, size_t *bytes)
{
    return hiprtcGetCodeSize(((struct program *)program)->inner, bytes);
}

/* It is the same library for the CPU, and no text. */
int nvrtcGetPTX(void *program, char *code)
{
    return hiprtcGetCode(((struct program *)program)->inner, code);
}
