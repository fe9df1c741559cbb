/* The fields of a halo exchange on a periodic grid, and what they should hold afterwards. */
#ifndef BENCH_FIELDS_H
#define BENCH_FIELDS_H

#include "arrays.h"

enum { FIELDS = 3, AXES = 3 };

extern const int grid_dims[AXES], grid_periodic[AXES];

typedef struct fields {
    int n; /* cells along each axis, with a halo of one at each end */
    double *cells[FIELDS];
    int coords[AXES];
} fields;

fields fields_new(const char *edge);
void fields_free(fields *f);

/* A plan that fills the halos, corners included, of `arrays` that are shaped like the fields. */
gw_request fields_plan(const fields *f, double *const *arrays, gw_memory memory);

/* These take fields, or a struct that starts with them. */
void spoil_halos(void *work);
bool halos_are_filled(void *work);

#endif
