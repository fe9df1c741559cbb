#include "arguments.h"

#include "hooks.h"

static PyObject *names[PARAMETER_COUNT];

/* As users see them: see _constants.py. */
static int32_t proc_null = GW_PROC_NULL, any_tag = GW_ANY_TAG;

bool arguments_start(void)
{
#define X(name) #name,
    static const char *const TEXTS[] = {PARAMETERS(X)};
#undef X
    for (int i = 0; i < PARAMETER_COUNT; i++) {
        names[i] = PyUnicode_InternFromString(TEXTS[i]);
        if (!names[i])
            return false;
    }
    return true;
}

static int find(const struct signature *signature, PyObject *keyword)
{
    for (int interned = 1; interned >= 0; interned--)
        for (int i = 0; i < signature->positional + signature->takes_stream; i++) {
            int each = i < signature->positional ? signature->parameters[i] : P_stream;
            if (interned ? names[each] == keyword : PyUnicode_Compare(names[each], keyword) == 0)
                return each;
        }
    return -1;
}

bool arguments_by_keyword(const struct signature *signature, FAST_PARAMETERS, union given *given)
{
    const char *name = signature->name;
    if (count > signature->positional)
        return FAIL(TypeError, "%s() takes at most %d positional arguments, but %zd were given",
                    name, signature->positional, count);
    for (Py_ssize_t i = keywords ? PyTuple_Size(keywords) : 0; i-- > 0;) {
        PyObject *keyword = PyTuple_GetItem(keywords, i);
        int parameter = find(signature, keyword);
        if (parameter < 0)
            return FAIL(TypeError, "%s() got an unexpected keyword argument %R", name, keyword);
        if (given->all[parameter])
            return FAIL(TypeError, "%s() got multiple values for argument %R", name, keyword);
        given->all[parameter] = args[count + i];
    }
    for (Py_ssize_t i = count; i < signature->required; i++)
        if (!given->all[signature->parameters[i]])
            return FAIL(TypeError, "%s() is missing the argument %R", name,
                        names[signature->parameters[i]]);
    return true;
}

/* The package words the complaint. */
COLD static bool refuse_integer(PyObject *value, const char *name, int bits)
{
    PyErr_Clear();
    OWNED *accepted = hook_call(HOOK_integer, "(Osi)", value, name, bits);
    return accepted && FAIL(TypeError, "%s must be an integer that keeps its value", name);
}

static inline bool read_integer(PyObject *value, const char *name, int bits, int64_t *number)
{
    OWNED *index = PyLong_CheckExact(value) ? NULL : PyNumber_Index(value);
    if (UNLIKELY(!index && !PyLong_CheckExact(value)))
        return refuse_integer(value, name, bits);
    int overflow = 0;
    *number = PyLong_AsLongAndOverflow(index ? index : value, &overflow);
    if (UNLIKELY(overflow || (bits == 32 && *number != (int32_t)*number)))
        return refuse_integer(value, name, bits);
    return true;
}

bool read_int64(PyObject *value, const char *name, int64_t *number)
{
    return !value || read_integer(value, name, 64, number);
}

bool read_int32(PyObject *value, const char *name, int32_t *number)
{
    int64_t wide = *number;
    bool succeeded = !value || read_integer(value, name, 32, &wide);
    *number = (int32_t)wide;
    return succeeded;
}

/* Exchanging the two values of PROC_NULL also takes MPICH's ANY_SOURCE to ours, and back. */
static int32_t swapped(int32_t rank)
{
    return rank == proc_null ? GW_PROC_NULL : rank == GW_PROC_NULL ? proc_null : rank;
}

bool read_peer(PyObject *value, const char *name, int32_t *rank)
{
    if (!read_int32(value, name, rank))
        return false;
    if (*rank >= 0 || !value)
        return true;
    if (!hook_get(HOOK_ANY_SOURCE))
        return false;
    *rank = value == hooks[HOOK_ANY_SOURCE] ? GW_ANY_SOURCE : swapped(*rank);
    return true;
}

bool read_wanted_tag(PyObject *value, const char *name, int32_t *tag)
{
    bool succeeded = read_int32(value, name, tag);
    *tag = *tag == any_tag ? GW_ANY_TAG : *tag;
    return succeeded;
}

static PyObject *convert(PyObject *args, bool (*read)(PyObject *, const char *, int32_t *))
{
    PyObject *value = NULL;
    const char *name = NULL;
    int32_t number = 0;
    bool succeeded = PyArg_ParseTuple(args, "Os", &value, &name) && read(value, name, &number);
    return succeeded ? PyLong_FromLong(number) : NULL;
}

static PyObject *peer(UNUSED PyObject *module, PyObject *args)
{
    return convert(args, read_peer);
}

static PyObject *wanted_tag(UNUSED PyObject *module, PyObject *args)
{
    return convert(args, read_wanted_tag);
}

static PyObject *user_rank(UNUSED PyObject *module, PyObject *value)
{
    int32_t rank = 0;
    return read_int32(value, "rank", &rank) ? PyLong_FromLong(swapped(rank)) : NULL;
}

static PyObject *adopt_constants(UNUSED PyObject *module, PyObject *args)
{
    return none_if(PyArg_ParseTuple(args, "ii", &proc_null, &any_tag));
}

PyMethodDef arguments_functions[] = {
    {"peer", peer, METH_VARARGS, NULL},
    {"wanted_tag", wanted_tag, METH_VARARGS, NULL},
    {"user_rank", user_rank, METH_O, NULL},
    {"adopt_constants", adopt_constants, METH_VARARGS, NULL},
    {0},
};
