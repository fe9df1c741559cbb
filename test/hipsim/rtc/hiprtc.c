/* hiprtc's entry points. */
#include "rtc/rtc.h"

#include <stdlib.h>
#include <string.h>

#define ENTER_IF(valid)                                                                            \
    do {                                                                                           \
        hiprtcResult injected = hipsim_enter_rtc(__func__);                                        \
        if (injected != HIPRTC_SUCCESS)                                                            \
            return injected;                                                                       \
        if (!(valid))                                                                              \
            return HIPRTC_ERROR_INVALID_INPUT;                                                     \
    } while (0)

const char *hiprtcGetErrorString(hiprtcResult result)
{
#define NAME(result) [result] = #result
    static const char *const names[] = {
        NAME(HIPRTC_SUCCESS),
        NAME(HIPRTC_ERROR_OUT_OF_MEMORY),
        NAME(HIPRTC_ERROR_PROGRAM_CREATION_FAILURE),
        NAME(HIPRTC_ERROR_INVALID_INPUT),
        NAME(HIPRTC_ERROR_INVALID_PROGRAM),
        NAME(HIPRTC_ERROR_INVALID_OPTION),
        NAME(HIPRTC_ERROR_COMPILATION),
        NAME(HIPRTC_ERROR_INTERNAL_ERROR),
    };
    bool known = result >= 0 && result <= HIPRTC_ERROR_INTERNAL_ERROR && names[result];
    return known ? names[result] : "Invalid HIPRTC error code";
}

hiprtcResult hiprtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return HIPRTC_ERROR_INVALID_INPUT;
    *major = 9; /* the real one says 9.0 too, whatever the version of HIP */
    *minor = 0;
    return HIPRTC_SUCCESS;
}

static void destroy(struct rtc_program *program)
{
    for (int i = 0; i < program->file_count; i++) {
        free(program->files[i].name);
        free(program->files[i].text);
    }
    free(program->files);
    free(program->log);
    free(program->code);
    free(program);
}

static hiprtcResult add_file(struct rtc_program *program, const char *name, const char *text)
{
    if (!name || !text)
        return HIPRTC_ERROR_INVALID_INPUT;
    struct rtc_file *file = &program->files[program->file_count++];
    *file = (struct rtc_file){strdup(name), strdup(text)};
    return file->name && file->text ? HIPRTC_SUCCESS : HIPRTC_ERROR_OUT_OF_MEMORY;
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name,
                                 int header_count, const char *const *headers,
                                 const char *const *header_names)
{
    ENTER_IF(program && (header_count == 0 || (header_count > 0 && headers && header_names)));
    struct rtc_program *made = calloc(1, sizeof *made);
    if (!made)
        return HIPRTC_ERROR_OUT_OF_MEMORY;
    made->files = calloc((size_t)header_count + 1, sizeof *made->files);
    hiprtcResult result = made->files ? add_file(made, name ? name : "default_program", source)
                                      : HIPRTC_ERROR_OUT_OF_MEMORY;
    for (int i = 0; i < header_count && result == HIPRTC_SUCCESS; i++)
        result = add_file(made, header_names[i], headers[i]);
    if (result == HIPRTC_SUCCESS)
        *program = made;
    else
        destroy(made);
    return result;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program)
{
    ENTER_IF(program && *program);
    destroy(*program);
    *program = NULL;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count,
                                  const char *const *options)
{
    ENTER_IF(program && (option_count == 0 || (option_count > 0 && options)));
    free(program->log);
    free(program->code);
    program->log = program->code = NULL;
    program->log_bytes = program->code_bytes = 0;
    FILE *log = open_memstream(&program->log, &program->log_bytes);
    if (!log)
        return HIPRTC_ERROR_OUT_OF_MEMORY;
    hiprtcResult result = rtc_compile(program, option_count, options, log);
    fclose(log);
    return result;
}

/* As in the real hiprtc, a log has no terminating zero, and its size counts none. */
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *bytes)
{
    ENTER_IF(program && bytes);
    *bytes = program->log_bytes;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log)
{
    ENTER_IF(program && log);
    if (program->log)
        memcpy(log, program->log, program->log_bytes);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *bytes)
{
    ENTER_IF(program && bytes);
    *bytes = program->code_bytes;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code)
{
    ENTER_IF(program && code);
    if (!program->code)
        return HIPRTC_ERROR_INVALID_PROGRAM;
    memcpy(code, program->code, program->code_bytes);
    return HIPRTC_SUCCESS;
}
