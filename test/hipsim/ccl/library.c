/* All of librccl and libnccl. They are files of their own so that they can be missing. */
#include "nccl.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a definition. */
#define CCL(result, name, parameters, arguments)                                                   \
    result name parameters                                                                         \
    {                                                                                              \
        return hipsim_##name arguments;                                                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#include "ccl/functions.def"
