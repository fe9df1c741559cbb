#include "owners.h"

#include "library.h"

struct token {
    struct token *next;
    PyObject *owner;
};

struct token *_Atomic owners_returned;
PyTypeObject *owners_tensor_type;
static struct token *spare;

uint64_t owners_take(PyObject *owner)
{
    struct token *token = spare ? spare : calloc(1, sizeof *token);
    if (UNLIKELY(!token)) {
        PyErr_NoMemory();
        return 0;
    }
    spare = token->next;
    token->owner = held(owner);
    return (uintptr_t)token;
}

void owners_hand_back(uint64_t token)
{
    struct token *returned = (struct token *)token;
    returned->next = atomic_load_explicit(&owners_returned, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(&owners_returned, &returned->next, returned))
        continue;
}

void owners_drop_returned(void)
{
    for (struct token *next = atomic_exchange(&owners_returned, NULL); next;) {
        struct token *token = next;
        PyObject *owner = token->owner;
        next = token->next;
        token->next = spare;
        spare = token;
        Py_XDECREF(owner); /* last: it may run any code */
    }
}

PyObject *owners_storage_of(PyObject *tensor)
{
    static PyObject *name;
    name = name ? name : PyUnicode_InternFromString("untyped_storage");
    return name ? PyObject_CallMethodObjArgs(tensor, name, NULL) : NULL;
}

static uint64_t take_storage(PyObject *tensor)
{
    OWNED *storage = owners_storage_of(tensor);
    return storage ? owners_take(storage) : 0;
}

bool owners_lend(PyObject *owner, gw_view *packed)
{
    uint64_t token = UNLIKELY(owner && Py_TYPE(owner) == owners_tensor_type) ? take_storage(owner)
                                                                             : owners_take(owner);
    if (!token)
        return false;
    gw_status status = gw.buffer_wrap(packed->base, packed->bytes, packed->memory, packed->device,
                                      token, owners_hand_back, &packed->buffer);
    if (UNLIKELY(status != GW_OK))
        owners_hand_back(token);
    return check(status);
}

static PyObject *collect(UNUSED PyObject *module, UNUSED PyObject *nothing)
{
    owners_collect();
    return held(Py_None);
}

PyMethodDef owners_functions[] = {{"collect", collect, METH_NOARGS, NULL}, {0}};
