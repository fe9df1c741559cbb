/* A method's arguments: which is which, and the integers among them. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "core.h"

/* clang-format off */
#define PARAMETERS(X)                                                                              \
    X(buf) X(sendbuf) X(recvbuf) X(dest) X(source) X(tag) X(sendtag) X(recvtag) X(op) X(root)      \
    X(recvcounts) X(status) X(info) X(stream) X(requests) X(statuses)
/* clang-format on */

#define X(name) P_##name,
enum parameter { PARAMETERS(X) PARAMETER_COUNT };
#undef X

/* The arguments by their names. Borrowed, and null if left out. */
union given {
#define X(name) PyObject *(name);
    struct {
        PARAMETERS(X)
    };
#undef X
    PyObject *all[PARAMETER_COUNT];
};

struct signature {
    const char *name;
    uint8_t required, positional;
    bool takes_stream; /* as a keyword only */
    uint8_t parameters[7];
};

bool arguments_start(void);
bool arguments_by_keyword(const struct signature *signature, FAST_PARAMETERS, union given *given);

static inline bool arguments_sort(const struct signature *signature, FAST_PARAMETERS,
                                  union given *given)
{
    /* For the whole at once, GCC takes a string instruction, which is slow to start. */
    memset(given->all, 0, sizeof *given / 2);
    memset((char *)given->all + sizeof *given / 2, 0, sizeof *given / 2);
    for (Py_ssize_t i = 0; i < count && i < signature->positional; i++)
        given->all[signature->parameters[i]] = args[i];
    return (!keywords && count >= signature->required && count <= signature->positional) ||
           arguments_by_keyword(signature, FAST_ARGUMENTS, given);
}

/* These leave `*number` as it is if `value` is null. */
bool read_int64(PyObject *value, const char *name, int64_t *number);
bool read_int32(PyObject *value, const char *name, int32_t *number);
bool read_peer(PyObject *value, const char *name, int32_t *rank);
bool read_wanted_tag(PyObject *value, const char *name, int32_t *tag);

extern PyMethodDef arguments_functions[];

#endif
