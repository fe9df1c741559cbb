/* mpi4py's buffer specifications, such as `[array, count, datatype]`, as views. */
#ifndef SPECS_H
#define SPECS_H

#include "view.h"

/* The blocks of a v-form. Both arrays have room for `ranks` values. */
struct blocks {
    int32_t ranks;
    const char *whose; /* what to call them */
    int64_t *counts;
    int64_t *starts; /* set to null if the blocks follow each other */
};

/* -1 after a failure. */
int spec_is_in_place(PyObject *spec);

/* These fill in an open view. A count in `spec` is that of one of the view's `blocks`. */
bool spec_simple(PyObject *spec, bool receives, int64_t blocks, struct view *view);
bool spec_varied(PyObject *spec, bool receives, struct blocks *blocks, struct view *view);

bool spec_per_rank(PyObject *values, const char *name, const struct blocks *blocks,
                   int64_t *numbers);

extern PyMethodDef specs_functions[];

#endif
