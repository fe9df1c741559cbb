/* The entry point that makes a user operator. */
#include "api/comm.h"
#include "object/user_operator.h"

/* MPI takes a datatype's size as an int, and an element travels with a header. */
#define LARGEST_ELEMENT (1 << 30)

static gw_status create(struct user_function user, int32_t flags, uint64_t owner,
                        gw_owner_callback callback, gw_op *op)
{
    NEED(op);
    *op = GW_NULL;
    if (!user.function)
        return fail(GW_ERR_ARGUMENT, "function is null");
    TRY(type_check(user.type));
    if (type_bytes(user.type) > LARGEST_ELEMENT)
        return fail(GW_ERR_UNSUPPORTED, "an operator's elements may have at most %d bytes",
                    LARGEST_ELEMENT);
    if (flags & ~(GW_OP_COMMUTATIVE | GW_OP_ANY_THREAD))
        return fail(GW_ERR_ARGUMENT, "flags is %d; it must be made of GW_OP_* flags", flags);
    return user_operator_create(user, flags, owner, callback, op);
}

gw_status gw_op_create(gw_op_function function, void *context, gw_type type, int32_t flags,
                       uint64_t owner, gw_owner_callback callback, gw_op *op)
{
    RETURN_ON(GW_COMM_WORLD,
              create((struct user_function){function, context, type}, flags, owner, callback, op));
}
