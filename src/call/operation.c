#include "call/operation.h"

#define ROW(name, ...) const struct operation operation_##name = __VA_ARGS__;
#include "call/operations.def"

const struct operation operation_exchange = {
    .class = CLASS_P2P, .sides = {{SHAPE_LIST, EVERYWHERE}, {SHAPE_LIST, EVERYWHERE}}};
const struct operation operation_copy = {.class = CLASS_P2P};

const char *operation_name(enum collective kind)
{
#define ROW(name, ...)                                                                             \
    if (operation_##name.kind == kind)                                                             \
        return #name;
#include "call/operations.def"
    return "unknown";
}
