#include "specs.h"

#include "arguments.h"
#include "arrays.h"
#include "hooks.h"
#include "view_object.h"

int spec_is_in_place(PyObject *spec)
{
    if (Py_TYPE(spec) == ndarray_type)
        return false;
    if (!hook_get(HOOK_IN_PLACE))
        return -1;
    if (spec == Py_None || spec == hooks[HOOK_IN_PLACE])
        return true;
    static struct foreign theirs = {.module = "mpi4py.MPI", .name = "IN_PLACE"};
    return spec == foreign_get(&theirs);
}

static bool of_array(PyObject *array, bool receives, struct view *view)
{
    if (array == Py_None) {
        view->address = NULL;
        view->axes = 1;
        view->axis[0] = (struct axis){0, 1};
        view->datatype = (struct element *)hook_get(HOOK_BYTE);
        return view->datatype;
    }
    int in_place = spec_is_in_place(array);
    if (in_place > 0)
        return FAIL(ValueError, "IN_PLACE can't stand for this buffer of this call, on this rank");
    if (in_place < 0 || !hook_get(HOOK_COrder))
        return false;
    if ((PyObject *)Py_TYPE(array) == hooks[HOOK_COrder]) {
        OWNED *inner = PyObject_GetAttrString(array, "array");
        return inner && array_describe(inner, receives, view);
    }
    return array_describe(array, receives, view) && (view->axes < 2 || view_note_order(view));
}

/* Null for what is left out, or None. */
struct parts {
    PyObject *count, *displacement;
};

static void parts_close(struct parts *parts)
{
    Py_XDECREF(parts->count);
    Py_XDECREF(parts->displacement);
}

static PyObject *item(PyObject *tuple, Py_ssize_t index)
{
    PyObject *value = PyTuple_GetItem(tuple, index);
    return value == Py_None ? NULL : value;
}

static int is_datatype(PyObject *value)
{
    if (is_a(value, element_type) || PyUnicode_Check(value))
        return true;
    if (PyLong_Check(value) || is_list_or_tuple(value))
        return false;
    return hook_ask(HOOK_is_datatype, value);
}

static bool is_number(PyObject *value)
{
    return Py_TYPE(value) != ndarray_type &&
           (PyLong_Check(value) || PyFloat_Check(value) || PyComplex_Check(value));
}

/* A tuple as the count holds the displacement too. So does a list, unless it is for `varied`. */
static bool take_apart(PyObject *spec, bool varied, bool receives, struct parts *parts,
                       struct view *view)
{
    if (!is_list_or_tuple(spec))
        return of_array(spec, receives, view);
    OWNED *items = PySequence_Tuple(spec);
    if (!items)
        return false;
    Py_ssize_t length = PyTuple_Size(items);
    if (length < 2 || length > 4 || is_number(PyTuple_GetItem(items, 0)))
        return FAIL(TypeError,
                    "a list or tuple as a buffer must be [array, datatype], [array, count], "
                    "[array, count, datatype] or [array, count, displacement, datatype]");
    int has_type = length > 2 ? true : is_datatype(PyTuple_GetItem(items, 1));
    if (has_type < 0)
        return false;
    PyObject *name = has_type ? item(items, length - 1) : NULL;
    PyObject *count = length - has_type > 1 ? item(items, 1) : NULL;
    if (length < 4 && count && (varied ? PyTuple_Check(count) : is_list_or_tuple(count))) {
        OWNED *pair = PySequence_Tuple(count);
        if (pair && PyTuple_Size(pair) != 2)
            return FAIL(ValueError, "expected (count, displacement), not %zd values",
                        PyTuple_Size(pair));
        if (!pair)
            return false;
        *parts = (struct parts){held(item(pair, 0)), held(item(pair, 1))};
    } else {
        *parts = (struct parts){held(count), length == 4 ? held(item(items, 2)) : NULL};
    }
    if (!of_array(PyTuple_GetItem(items, 0), receives, view))
        return false;
    struct element *datatype = name ? element_named(name) : view->datatype;
    return datatype && view_as_type(view, datatype);
}

static bool of_parts(PyObject *spec, bool receives, int64_t blocks, struct view *view)
{
    __attribute__((cleanup(parts_close))) struct parts parts = {0};
    int64_t first = 0, count = 0;
    if (!take_apart(spec, false, receives, &parts, view) ||
        !read_int64(parts.displacement, "the displacement", &first) ||
        !read_int64(parts.count, "the count", &count))
        return false;
    if (parts.count ? __builtin_mul_overflow(count, blocks, &count)
                    : __builtin_sub_overflow(view_count(view), first, &count))
        return FAIL(ValueError, "more elements are asked for than any array holds");
    return view_window(view, first, count);
}

bool spec_simple(PyObject *spec, bool receives, int64_t blocks, struct view *view)
{
    if (Py_TYPE(spec) != ndarray_type)
        return of_parts(spec, receives, blocks, view);
    return array_of_numpy(spec, receives, view) && (view->axes < 2 || view_note_order(view));
}

bool spec_per_rank(PyObject *values, const char *name, const struct blocks *blocks,
                   int64_t *numbers)
{
    OWNED *items = PySequence_Tuple(values);
    if (!items)
        return false;
    if (PyTuple_Size(items) != blocks->ranks)
        return FAIL(ValueError, "there are %zd %s for %d %s", PyTuple_Size(items), name,
                    blocks->ranks, blocks->whose);
    char each[32] = "each of ";
    strncat(each, name, sizeof each - sizeof "each of ");
    for (int32_t i = 0; i < blocks->ranks; i++)
        if (!read_int64(PyTuple_GetItem(items, i), each, &numbers[i]))
            return false;
    return true;
}

/* An array without axes has no length either. */
static bool is_scalar(PyObject *value)
{
    if (!PyLong_Check(value) && PyObject_Size(value) >= 0)
        return false;
    PyErr_Clear();
    return true;
}

static bool read_counts(PyObject *given, int64_t total, struct blocks *blocks)
{
    if (given && !is_scalar(given))
        return spec_per_rank(given, "counts", blocks, blocks->counts);
    int64_t count = 0;
    if (!read_int64(given, "each of counts", &count))
        return false;
    for (int32_t i = 0; i < blocks->ranks; i++)
        blocks->counts[i] = given ? count : total / blocks->ranks + (i < total % blocks->ranks);
    return true;
}

static bool read_starts(PyObject *given, struct blocks *blocks)
{
    if (!given) {
        blocks->starts = NULL;
        return true;
    }
    if (!is_scalar(given))
        return spec_per_rank(given, "displacements", blocks, blocks->starts);
    int64_t step = 0;
    if (!read_int64(given, "the displacement", &step))
        return false;
    for (int32_t i = 0; i < blocks->ranks; i++)
        if (__builtin_mul_overflow(step, i, &blocks->starts[i]))
            return FAIL(OverflowError, "the displacements don't fit in 64 bits");
    return true;
}

bool spec_varied(PyObject *spec, bool receives, struct blocks *blocks, struct view *view)
{
    __attribute__((cleanup(parts_close))) struct parts parts = {0};
    return take_apart(spec, true, receives, &parts, view) &&
           read_starts(parts.displacement, blocks) &&
           read_counts(parts.count, view_count(view), blocks);
}

static PyObject *simple(UNUSED PyObject *module, PyObject *args)
{
    __attribute__((cleanup(view_close))) struct view view;
    PyObject *spec = NULL;
    int receives = 0;
    view_open(&view);
    return PyArg_ParseTuple(args, "Op", &spec, &receives) && spec_simple(spec, receives, 1, &view)
               ? view_to_object(&view)
               : NULL;
}

PyMethodDef specs_functions[] = {{"simple", simple, METH_VARARGS, NULL}, {0}};
