/* MPI_Pack and MPI_Unpack. Among like machines, every MPI's packed form is the bytes in order. */
#include "pmpi/operand.h"

struct packing {
    const char *name;
    bool unpacks;
    const void *data;
    MPI_Count count;
    MPI_Datatype type;
    const void *packed;
    MPI_Count room, position;
};

/* Only a wire can gather data that is partly on the host. */
static gw_status copy_through_host(const struct packing *p, const gw_side *side, int64_t bytes)
{
    char *packed = (char *)p->packed + p->position;
    gw_wires wires = {.size = sizeof wires};
    gw_plain plain = GW_NULL;
    gw_status status =
        gw_plain_begin(p->name, GW_PLAIN_MOVE, GW_PLAIN_ON_HOST, p->unpacks ? NULL : side,
                       p->unpacks ? side : NULL, GW_STREAM_NONE, &wires, &plain);
    if (status != GW_OK)
        return status;
    status = p->unpacks ? gw_copy(wires.recv, packed, bytes, GW_STREAM_NONE)
                        : gw_copy(packed, wires.send, bytes, GW_STREAM_NONE);
    if (status == GW_OK)
        return gw_plain_end(plain, bytes);
    gw_release(plain);
    return status;
}

/* Sets `served` unless the call is MPI's to do, or to refuse. */
static int copy(struct packing *p, bool *served)
{
    gw_view data = {sizeof data, .base = (void *)p->data};
    gw_view packed = {sizeof packed, 1, GW_U8, .base = (void *)p->packed, p->room, .stride = {1}};
    MPI_Count size = 0;
    if (p->count <= 0 || !p->type || p->type == MPI_DATATYPE_NULL || p->position < 0)
        return MPI_SUCCESS;
    TRY(layer_check(p->name, buffer_locate(p->data, p->type, true, &data)));
    TRY(layer_check(p->name, buffer_locate(p->packed, 0, false, &packed)));
    if (!(*served = may_be_on_gpu(&data) || may_be_on_gpu(&packed)))
        return MPI_SUCCESS;
    TRY(NATIVE(Type_size_x)(p->type, &size));
    if (size > 0 && (p->position > p->room || p->count > (p->room - p->position) / size))
        return layer_error(MPI_ERR_TRUNCATE, "%s: %lld elements of %lld bytes don't fit in %lld",
                           p->name, (long long)p->count, (long long)size,
                           (long long)(p->room - p->position));
    packed.offset = p->position;
    packed.extent[0] = p->count * size;
    gw_items items = {0, p->count, (uintptr_t)p->type, 0};
    gw_side side = {sizeof side, 0, &data, 1, sizeof data, .items = &items, 1};
    TRY(layer_check(p->name, layer_start()));
    TRY(layer_check(p->name, data.memory == GW_MEMORY_AUTO
                                 ? copy_through_host(p, &side, packed.extent[0])
                             : p->unpacks ? gw_unpack(&packed, &side, GW_STREAM_NONE)
                                          : gw_pack(&side, &packed, GW_STREAM_NONE)));
    p->position += packed.extent[0];
    return MPI_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): COUNT is a type
#define SERVE(name, COUNT, unpacks, ...)                                                           \
    __typeof__(&MPI_##name) native = NATIVE(name);                                                 \
    if (!position || !layer_is_wanted())                                                           \
        return native(__VA_ARGS__);                                                                \
    struct packing p = {"MPI_" #name, unpacks, data, count, type, packed, room, *position};        \
    bool served = false;                                                                           \
    TRY(layer_raise(comm, copy(&p, &served)));                                                     \
    *position = (COUNT)p.position;                                                                 \
    return served ? MPI_SUCCESS : native(__VA_ARGS__)

#define BOTH(Pack, Unpack, COUNT)                                                                  \
    INTERPOSE(Pack, const void *data, COUNT count, MPI_Datatype type, void *packed, COUNT room,    \
              COUNT *position, MPI_Comm comm)                                                      \
    {                                                                                              \
        SERVE(Pack, COUNT, false, data, count, type, packed, room, position, comm);                \
    }                                                                                              \
    INTERPOSE(Unpack, const void *packed, COUNT room, COUNT *position, void *data, COUNT count,    \
              MPI_Datatype type, MPI_Comm comm)                                                    \
    {                                                                                              \
        SERVE(Unpack, COUNT, true, packed, room, position, data, count, type, comm);               \
    }
// NOLINTEND(bugprone-macro-parentheses)

BOTH(Pack, Unpack, int)
#if MPI_VERSION >= 4
BOTH(Pack_c, Unpack_c, MPI_Count)
#endif
