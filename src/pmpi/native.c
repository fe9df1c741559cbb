#include "pmpi/native.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *library;

static void find_library(void)
{
    char family[16] = "";
    char path[PATH_MAX] = "";
    if (gw_query("mpi.abi", sizeof family, family) != GW_OK ||
        gw_query("mpi.path", sizeof path, path) != GW_OK) {
        fprintf(stderr, "gangway: %s\n", gw_error_message());
        exit(1);
    }
    /* Where one ABI is a layer over another, the first leads. */
    char *second = strstr(path, ", /");
    if (second)
        *second = '\0';
    if (!(library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD))) {
        fputs("gangway: the program calls MPI, but has no MPI library; link it with MPI's compiler "
              "wrapper\n",
              stderr);
        exit(1);
    }
    if (strcmp(family, FAMILY) != 0) {
        fprintf(stderr,
                "gangway: this is the layer for " FAMILY ", but the program uses %s; start it with "
                "`gangway run --mpi %s`, or link libgangway_pmpi_%s\n",
                path, family, family);
        exit(1);
    }
}

static void *find(const char *prefix, const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    char symbol[64];
    pthread_once(&once, find_library);
    snprintf(symbol, sizeof symbol, "%s%s", prefix, name);
    return dlsym(library, symbol);
}

static int lacking(void)
{
    return layer_raise(MPI_COMM_WORLD, layer_error(MPI_ERR_UNSUPPORTED_OPERATION,
                                                   "the program calls what this MPI lacks"));
}

void *native_function(const char *name)
{
    /* Open MPI 4 has the persistent collectives as an extension. */
    void *function = find("PMPI_", name);
    if (!function && !(function = find("PMPIX_", name)))
        fprintf(stderr, "gangway: this MPI has no MPI_%s\n", name);
    return function ? function : (void *)lacking;
}

void *native_object(const char *name)
{
    /* A program that names a library's variable has the one copy that counts. */
    void *own = find("", name);
    void *copy = dlsym(RTLD_DEFAULT, name);
    return copy ? copy : own;
}

gw_status layer_start(void)
{
    int32_t state = GW_STATE_NEW;
    gw_state(&state);
    return state == GW_STATE_RUNNING ? GW_OK : gw_init(NULL);
}

bool layer_fact(const char *key)
{
    char answer[4] = "";
    return gw_query(key, sizeof answer, answer) == GW_OK && strcmp(answer, "yes") == 0;
}

int layer_error(int class, const char *format, ...)
{
    /* MPIs have few codes to give, so each class has one, whose string is that of its last error.
     */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int codes[128];
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* Files return their errors by default, and few programs look. */
    fprintf(stderr, "gangway: %s\n", message);
    message[MPI_MAX_ERROR_STRING > 256 ? 510 : MPI_MAX_ERROR_STRING - 2] = '\0';
    int *code = &codes[(size_t) class % COUNT_OF(codes)];
    pthread_mutex_lock(&lock);
    if (*code || NATIVE(Add_error_code)(class, code) == MPI_SUCCESS)
        NATIVE(Add_error_string)(*code, message);
    /* MPICH 4 takes a code that is added to one of its own classes for some other error. */
    char seen[MPI_MAX_ERROR_STRING] = "";
    if (*code)
        NATIVE(Error_string)(*code, seen, &(int){0});
    int result = *seen && strncmp(seen, message, strlen(seen)) == 0 ? *code : class;
    pthread_mutex_unlock(&lock);
    return result;
}

int layer_check(const char *name, gw_status status)
{
    if (status == GW_OK)
        return MPI_SUCCESS;
    const char *message = gw_error_message();
    bool is_named = strncmp(message, name, strlen(name)) == 0;
    return layer_error(status == GW_ERR_NO_MEMORY ? MPI_ERR_NO_MEM : MPI_ERR_BUFFER, "%s%s%s",
                       is_named ? "" : name, is_named ? "" : ": ", message);
}

int layer_raise(MPI_Comm comm, int code)
{
    if (code != MPI_SUCCESS)
        NATIVE(Comm_call_errhandler)(comm, code);
    return code;
}
