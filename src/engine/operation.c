#include "engine/operation.h"

#define ROW(name, ...) const struct operation operation_##name = __VA_ARGS__;
#include "engine/operations.def"

#define BOTH(shape)                                                                                \
    {                                                                                              \
        {SHAPE_##shape, EVERYWHERE},                                                               \
        {                                                                                          \
            SHAPE_##shape, EVERYWHERE                                                              \
        }                                                                                          \
    }

const struct operation operation_messages = {.class = CLASS_P2P, .sides = BOTH(ONE)};
const struct operation operation_exchange = {.class = CLASS_P2P, .sides = BOTH(LIST)};
const struct operation operation_copy = {.class = CLASS_P2P, .sides = BOTH(ONE)};

const char *operation_name(enum collective kind)
{
#define ROW(name, ...)                                                                             \
    if (operation_##name.kind == kind)                                                             \
        return #name;
#include "engine/operations.def"
    return "unknown";
}
