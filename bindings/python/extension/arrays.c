#include "arrays.h"

#include "dlpack.h"
#include "hooks.h"
#include "view_object.h"

/* The start of PyArrayObject, which NumPy's own macros have compiled into every extension. */
struct ndarray {
    PyObject ob_base;
    char *data;
    int axes;
    const int64_t *shape, *strides;
    PyObject *base, *dtype;
    int flags;
};

#define NUMPY_WRITEABLE 0x400
#define READ_ONLY       "the array is read-only, so it can't receive"

PyTypeObject *ndarray_type;

COLD static struct element *learn_dtype(struct ndarray *array, bool receives)
{
    OWNED *dtype = held(array->dtype);
    OWNED *answer = hook_call(HOOK_numpy_datatype, "(Oi)", array, receives);
    PyObject *datatype = NULL;
    int is_record = 0;
    if (!answer || !PyArg_ParseTuple(answer, "O!p", element_type, &datatype, &is_record))
        return NULL;
    struct element *element = (struct element *)datatype;
    return is_record ? element : element_remember((uintptr_t)dtype, element);
}

bool array_of_numpy(PyObject *array, bool receives, struct view *view)
{
    struct ndarray *fields = (struct ndarray *)array;
    view->datatype = element_recall((uintptr_t)fields->dtype);
    if (UNLIKELY(!view->datatype))
        view->datatype = learn_dtype(fields, receives);
    if (UNLIKELY(!view->datatype))
        return false;
    if (UNLIKELY(receives && !(fields->flags & NUMPY_WRITEABLE)))
        return FAIL(BufferError, READ_ONLY);
    view->owner = held(array);
    view->address = fields->data;
    view->axes = fields->axes;
    for (int i = 0; i < fields->axes; i++)
        view->axis[i] = (struct axis){fields->shape[i], fields->strides[i]};
    return true;
}

static struct element *element_of_format(const char *format, Py_ssize_t size)
{
    bool is_letter = format[0] && !format[1];
    uintptr_t key = (uintptr_t)size << 16 | (uintptr_t)(uint8_t)format[0] << 8 | 1;
    if (is_letter && element_recall(key))
        return element_recall(key);
    struct element *element = element_from(hook_call(HOOK_of_format, "(sn)", format, size));
    return is_letter ? element_remember(key, element) : element;
}

static bool of_buffer(PyObject *array, bool receives, struct view *view)
{
    /* As the owner, the memoryview also keeps a bytearray from being resized. */
    Py_buffer buffer;
    view->owner = PyMemoryView_FromObject(array);
    if (!view->owner || PyObject_GetBuffer(view->owner, &buffer, PyBUF_FULL_RO) < 0)
        return false;
    bool succeeded =
        (!receives || !buffer.readonly || FAIL(BufferError, READ_ONLY)) &&
        (!buffer.suboffsets || FAIL(BufferError, "the array's rows don't lie at fixed strides"));
    view->address = buffer.buf;
    view->datatype = succeeded ? element_of_format(buffer.format, buffer.itemsize) : NULL;
    succeeded = view->datatype && view_set_axes(view, buffer.ndim, buffer.shape, buffer.strides, 1);
    PyBuffer_Release(&buffer);
    return succeeded;
}

bool array_describe(PyObject *array, bool receives, struct view *view)
{
    if (PyBytes_CheckExact(array) || PyByteArray_CheckExact(array))
        return of_buffer(array, receives, view);
    static struct foreign numpy = {.module = "numpy", .name = "ndarray"};
    ndarray_type = foreign_type(&numpy);
    if (ndarray_type && is_a(array, ndarray_type))
        return array_of_numpy(array, receives, view);
    if (!hook_get(HOOK_HeapArray))
        return false;
    if (!is_a(array, (PyTypeObject *)hooks[HOOK_HeapArray])) {
        if (dlpack_is_offered(array))
            return dlpack_describe(array, receives, view);
        if (PyObject_CheckBuffer(array))
            return of_buffer(array, receives, view);
    }
    OWNED *other = hook_call(HOOK_view_of_other, "(Oi)", array, receives);
    return view_from_object(other, view);
}
