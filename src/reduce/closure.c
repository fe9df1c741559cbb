#include "reduce/closure.h"

#include <ffi.h>
#include <pthread.h>

struct closure {
    ffi_closure trampoline;
    ffi_cif signature;
    closure_body *body;
    void *data;
};

static void enter(ffi_cif *signature, void *result, void **arguments, void *data)
{
    (void)signature, (void)result;
    const struct closure *closure = data;
    closure->body(*(void **)arguments[0], *(void **)arguments[1], **(int **)arguments[2],
                  closure->data);
}

/* Before 3.6, libffi sets up its allocator on first use, and a second thread can find that half
 * done. */
static struct closure *allocate(void **code)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    struct closure *closure = ffi_closure_alloc(sizeof *closure, code);
    pthread_mutex_unlock(&lock);
    return closure;
}

gw_status closure_create(closure_body *body, void *data, struct closure **closure,
                         mpi_function **function)
{
    static ffi_type *parameters[] = {&ffi_type_pointer, &ffi_type_pointer, &ffi_type_pointer,
                                     &ffi_type_pointer};
    void *code = NULL;
    struct closure *fresh = allocate(&code);
    if (!fresh)
        return fail(GW_ERR_NO_MEMORY, "libffi can't get executable memory for an operator");
    fresh->body = body;
    fresh->data = data;
    if (ffi_prep_cif(&fresh->signature, FFI_DEFAULT_ABI, COUNT_OF(parameters), &ffi_type_void,
                     parameters) != FFI_OK ||
        ffi_prep_closure_loc(&fresh->trampoline, &fresh->signature, enter, fresh, code) != FFI_OK) {
        ffi_closure_free(fresh);
        return fail(GW_ERR_UNSUPPORTED, "libffi can't make closures on this system");
    }
    *closure = fresh;
    *(void **)function = code;
    return GW_OK;
}

void closure_free(struct closure *closure)
{
    ffi_closure_free(closure);
}
