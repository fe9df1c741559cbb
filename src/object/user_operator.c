#include "object/user_operator.h"

#include "mpi/library.h"
#include "reduce/frame.h"

static struct inbox retired;

static void expire(void *object)
{
    struct user_operator *op = object;
    handle_close(&buffer_table, op->owner);
    inbox_put(&retired, &op->link);
}

struct handle_table user_operator_table = {
    .kind = HANDLE_OP, .object_size = sizeof(struct user_operator), .expire = expire};

static void destroy(struct user_operator *op)
{
    if (op->native)
        mpi->op_free(op->native);
    if (op->closure)
        closure_free(op->closure);
    handle_recycle(&op->slot);
}

void user_operators_sweep(void)
{
    for (struct inbox_link *link = inbox_take(&retired); link;) {
        struct user_operator *op = CONTAINER_OF(link, struct user_operator, link);
        link = link->next;
        destroy(op);
    }
}

static void combine(void *in, void *inout, int64_t count, void *data)
{
    struct user_operator *op = data;
    if (!frame_combine(&op->user, in, inout, count))
        op->failures++;
}

static gw_status build(struct user_operator *op, bool commutative, uint64_t owner,
                       gw_owner_callback callback)
{
    mpi_function *function = NULL;
    TRY(closure_create(combine, op, &op->closure, &function));
    TRY(mpi_check(mpi->op_create(function, commutative, &op->native)));
    return buffer_create(&(struct region){.memory = GW_MEMORY_HOST}, owner, callback, &op->owner);
}

gw_status user_operator_create(struct user_function user, int32_t flags, uint64_t owner,
                               gw_owner_callback callback, gw_op *handle)
{
    struct user_operator *op = NULL;
    user_operators_sweep();
    TRY(handle_reserve(&user_operator_table, (void **)&op));
    op->user = user;
    op->any_thread = flags & GW_OP_ANY_THREAD;
    op->native = 0;
    op->closure = NULL;
    gw_status status = build(op, flags & GW_OP_COMMUTATIVE, owner, callback);
    if (status == GW_OK)
        *handle = handle_publish(&op->slot);
    else
        destroy(op);
    return status;
}
