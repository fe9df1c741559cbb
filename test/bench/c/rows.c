#include "rows.h"
#include "measure.h"

const int thread_level = MPI_THREAD_SINGLE;

#define X(name, function) {"/" name "/", row_##function},
const family families[] = {FAMILIES(X){0}};
