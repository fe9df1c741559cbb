#include "dlpack.h"

#include "hooks.h"
#include "owners.h"
#include "view_object.h"

/* What is needed of DLPack's ABI, major version 1. */
enum { DEVICE_CPU = 1, CODE_COMPLEX = 5, FLAG_READ_ONLY = 1, FLAG_COPIED = 2 };

struct tensor {
    char *data;
    int32_t device_type, device, axes;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape, *strides;
    uint64_t byte_offset;
};

struct versioned {
    uint32_t major, minor;
    void *context, *deleter;
    uint64_t flags;
    struct tensor tensor;
};

/* The table of C functions that a class may offer from DLPack 1.2 on. */
struct exchange {
    uint32_t major, minor;
    void *older, *allocate, *export_managed, *import_managed;
    int (*describe)(void *array, struct tensor *tensor);
};

static PyObject *name_dlpack, *name_requires_grad, *name_is_neg, *name_is_conj, *name_is_pinned;
static PyTypeObject *torch_type;
static const struct exchange *torch_exchange;

bool dlpack_start(void)
{
    name_dlpack = PyUnicode_InternFromString("__dlpack__");
    name_requires_grad = PyUnicode_InternFromString("requires_grad");
    name_is_neg = PyUnicode_InternFromString("is_neg");
    name_is_conj = PyUnicode_InternFromString("is_conj");
    name_is_pinned = PyUnicode_InternFromString("is_pinned");
    return name_dlpack && name_requires_grad && name_is_neg && name_is_conj && name_is_pinned;
}

bool dlpack_is_offered(PyObject *array)
{
    return Py_TYPE(array) == torch_type || PyObject_HasAttr(array, name_dlpack);
}

static void look_for_torch(void)
{
    static struct foreign torch = {.module = "torch", .name = "Tensor"};
    torch_type = foreign_type(&torch);
    if (!torch_type)
        return;
    OWNED *capsule = PyObject_GetAttrString((PyObject *)torch_type, "__dlpack_c_exchange_api__");
    const struct exchange *table =
        capsule ? PyCapsule_GetPointer(capsule, "dlpack_exchange_api") : NULL;
    PyErr_Clear();
    torch_exchange = table && table->major == 1 && table->describe ? table : NULL;
    owners_tensor_type = torch_exchange ? torch_type : NULL;
}

static bool is_false(PyObject *answer)
{
    Py_XDECREF(answer);
    return answer == Py_False;
}

static bool denies(PyObject *array, PyObject *method)
{
    return is_false(PyObject_CallMethodObjArgs(array, method, NULL));
}

/*
 * PyTorch's `__dlpack__` takes many microseconds. Its table of C functions is quick, but refuses
 * nothing and calls pinned memory the CPU's, so it serves only for ordinary tensors.
 */
static bool ask_torch(PyObject *array, struct tensor *tensor)
{
    if (!torch_type)
        look_for_torch();
    if (!torch_exchange || Py_TYPE(array) != torch_type)
        return false;
    if (is_false(PyObject_GetAttr(array, name_requires_grad)) && denies(array, name_is_neg) &&
        denies(array, name_is_pinned) && torch_exchange->describe(array, tensor) == 0 &&
        (tensor->code != CODE_COMPLEX || denies(array, name_is_conj)))
        return true;
    PyErr_Clear();
    return false;
}

static bool open_capsule(PyObject *capsule, bool receives, struct tensor *tensor)
{
    if (PyCapsule_IsValid(capsule, "dltensor")) {
        *tensor = *(struct tensor *)PyCapsule_GetPointer(capsule, "dltensor");
        return true;
    }
    if (!PyCapsule_IsValid(capsule, "dltensor_versioned"))
        return FAIL(BufferError, "__dlpack__ returned %R, which is not an unused DLPack capsule",
                    capsule);
    const struct versioned *managed = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (managed->major != 1)
        return FAIL(BufferError, "the array has DLPack version %u, and Gangway reads 1",
                    managed->major);
    if (receives && managed->flags & FLAG_READ_ONLY)
        return FAIL(BufferError, "the array is read-only, so it can't receive");
    if (receives && managed->flags & FLAG_COPIED)
        return FAIL(BufferError, "the array exports only a copy of itself, so it can't receive");
    *tensor = managed->tensor;
    return true;
}

/* The capsule, left unconsumed, is the owner. PyTorch's holds the tensor, but not its storage. */
static bool ask_protocol(PyObject *array, bool receives, struct tensor *tensor, PyObject **owner)
{
    OWNED *answer = hook_call(HOOK_capsule_of, "(O)", array);
    PyObject *capsule = NULL;
    int device_type = 0, device = 0;
    if (!answer || !PyArg_ParseTuple(answer, "Oii", &capsule, &device_type, &device) ||
        !open_capsule(capsule, receives, tensor))
        return false;
    tensor->device_type = device_type;
    tensor->device = device;
    OWNED *storage = torch_type && is_a(array, torch_type) ? owners_storage_of(array) : NULL;
    PyErr_Clear(); /* a subclass may have none */
    *owner = storage ? PyTuple_Pack(2, capsule, storage) : held(capsule);
    return *owner;
}

static struct element *element_of(const struct tensor *tensor)
{
    uintptr_t key = (uintptr_t)tensor->lanes << 24 | tensor->bits << 16 | tensor->code << 8 | 3;
    if (element_recall(key))
        return element_recall(key);
    return element_remember(key, element_from(hook_call(HOOK_of_dlpack, "(iii)", tensor->code,
                                                        tensor->bits, tensor->lanes)));
}

bool dlpack_describe(PyObject *array, bool receives, struct view *view)
{
    struct tensor tensor = {0};
    if (ask_torch(array, &tensor))
        view->owner = held(array);
    else if (!ask_protocol(array, receives, &tensor, &view->owner))
        return false;
    view->address = (char *)((uintptr_t)tensor.data + tensor.byte_offset);
    view->datatype = element_of(&tensor);
    if (!view->datatype ||
        !view_set_axes(view, tensor.axes, tensor.shape, tensor.strides, view->datatype->size))
        return false;
    if (tensor.device_type == DEVICE_CPU)
        return true;
    OWNED *placed = hook_call(HOOK_on_gpu, "(ONii)", array, view_to_object(view),
                              tensor.device_type, tensor.device);
    return view_from_object(placed, view);
}
