#define LOOPS      loops_portable
#define LOOPS_NAME "portable"
#include "reduce/loops_body.h"
