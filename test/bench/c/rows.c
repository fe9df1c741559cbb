#include "rows.h"
#include "measure.h"

#define X(name, function) {"/" name "/", row_##function},
const family families[] = {FAMILIES(X){0}};
