#include "library.h"

#include "hooks.h"

#include <dlfcn.h>

struct library gw;

static const struct {
    const char *name;
    void *place;
} SYMBOLS[] = {
#define X(name)                     {"gw_" #name, &gw.name},
#define METHOD(name, function, ...) {#function, &gw.name},
    FUNCTIONS(X)
#include "methods.def"
};

bool library_bind(void)
{
    OWNED *opened = hook_call(HOOK_library, "()");
    OWNED *number = opened ? PyObject_GetAttrString(opened, "_handle") : NULL;
    void *handle = number ? PyLong_AsVoidPtr(number) : NULL;
    for (size_t i = 0; handle && i < sizeof SYMBOLS / sizeof *SYMBOLS; i++) {
        void *function = dlsym(handle, SYMBOLS[i].name);
        if (!function)
            return FAIL(ImportError, "Gangway's C library is older than this package: it lacks %s",
                        SYMBOLS[i].name);
        memcpy(SYMBOLS[i].place, &function, sizeof function);
    }
    return handle;
}

bool library_fail(gw_status status)
{
    return hook_raise(hook_call(HOOK_failure, "(iy)", status, gw.error_message()));
}

void library_refuse(gw_handle handle, bool blocking)
{
    if (!PyErr_ExceptionMatches(PyExc_Exception))
        return;
    PyObject *kind = NULL, *error = NULL, *traceback = NULL;
    PyErr_Fetch(&kind, &error, &traceback);
    PyErr_NormalizeException(&kind, &error, &traceback);
    Py_XDECREF(hook_call(HOOK_refuse, "(KiO)", (unsigned long long)handle, blocking, error));
    PyErr_Restore(kind, error, traceback);
}
