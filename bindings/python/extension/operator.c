#include "operator.h"

#include "hooks.h"
#include "library.h"
#include "owners.h"

struct op {
    PyObject ob_base;
    gw_op builtin; /* or GW_NULL */
};

static PyTypeObject *operator_type;

bool operator_handle(PyObject *op, struct element *datatype, gw_op *handle)
{
    *handle = !op ? GW_SUM : is_a(op, operator_type) ? ((struct op *)op)->builtin : GW_NULL;
    if (*handle != GW_NULL)
        return true;
    OWNED *number = hook_call(HOOK_handle_of, "(OO)", op, datatype);
    *handle = number ? PyLong_AsUnsignedLong(number) : GW_NULL;
    return !PyErr_Occurred();
}

/* On copies, because the function may keep them, if only in a traceback. */
static bool apply(PyObject *pair, const void *in, void *inout, int64_t count)
{
    PyObject *function = PyTuple_GetItem(pair, 0), *datatype = PyTuple_GetItem(pair, 1);
    Py_ssize_t bytes = count * ((struct element *)datatype)->size;
    OWNED *given = PyBytes_FromStringAndSize(in, bytes);
    OWNED *combined = given ? PyByteArray_FromStringAndSize(inout, bytes) : NULL;
    OWNED *fixes_size = combined ? PyMemoryView_FromObject(combined) : NULL;
    if (!fixes_size)
        return false;
    OWNED *result = PyObject_CallFunction(function, "NNO", PyMemoryView_FromObject(given),
                                          PyMemoryView_FromObject(combined), datatype);
    if (result)
        memcpy(inout, PyByteArray_AsString(combined), (size_t)bytes);
    return result;
}

/* The exception waits in the package until the library reports the failure. */
static void keep_failure(void)
{
    PyObject *kind = NULL, *error = NULL, *traceback = NULL;
    PyErr_Fetch(&kind, &error, &traceback);
    PyErr_NormalizeException(&kind, &error, &traceback);
    if (traceback)
        PyException_SetTraceback(error, traceback);
    OWNED *latest = Py_BuildValue("[N]", error);
    if (latest && hook_get(HOOK_operator_failure))
        PyList_SetSlice(hooks[HOOK_operator_failure], 0, PY_SSIZE_T_MAX, latest);
    PyErr_Clear();
    Py_XDECREF(kind);
    Py_XDECREF(traceback);
}

static int32_t combine(const void *in, void *inout, int64_t count, void *pair)
{
    if (!Py_IsInitialized())
        return 1;
    PyGILState_STATE state = PyGILState_Ensure();
    bool succeeded = apply(pair, in, inout, count);
    if (!succeeded)
        keep_failure();
    PyGILState_Release(state);
    return !succeeded;
}

static PyObject *create_handle(UNUSED PyObject *module, PyObject *args)
{
    PyObject *function = NULL;
    struct element *datatype = NULL;
    int commutes = 0;
    if (!PyArg_ParseTuple(args, "OO!p", &function, element_type, &datatype, &commutes))
        return NULL;
    OWNED *pair = PyTuple_Pack(2, function, datatype);
    uint64_t token = pair ? owners_take(pair) : 0;
    if (!token)
        return NULL;
    gw_op handle = GW_NULL;
    PyThreadState *thread = PyEval_SaveThread();
    gw_status status = gw.op_create(combine, pair, datatype->code, commutes ? GW_OP_COMMUTATIVE : 0,
                                    token, owners_hand_back, &handle);
    PyEval_RestoreThread(thread);
    if (status != GW_OK)
        owners_hand_back(token);
    return check(status) ? PyLong_FromUnsignedLong(handle) : NULL;
}

bool operator_start(PyObject *module)
{
    static PyMethodDef functions[] = {{"create_operator", create_handle, METH_VARARGS, NULL}, {0}};
    static PyMemberDef members[] = {{"_builtin", T_ULONG, offsetof(struct op, builtin), 0, NULL},
                                    {0}};
    static PyType_Slot slots[] = {{Py_tp_members, members}, {0}};
    static PyType_Spec spec = {"gangway._core.Operator", sizeof(struct op), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    operator_type = add_type(module, &spec, NULL);
    return operator_type && PyModule_AddFunctions(module, functions) == 0;
}
