/* Exchange plans and halos. Links and fields are values that Fortran keeps until a plan is made. */
#include <inttypes.h>

#include "array.h"

/* The module's type(gw_link). A view that is absent has the size 0. */
typedef struct Link {
    int64_t made; /* 0 in one that was never given a value */
    int32_t peer, send_tag, recv_tag;
    gw_view send, recv;
} Link;

/* The module's type(gw_field). */
typedef struct Field {
    int64_t made;
    gw_field halo; /* without its `view` */
    gw_view view;
    int64_t listed[2]; /* the lengths of `width` and `overlap`; 0 for a scalar */
} Field;

/* The module keeps room for what later versions add to the C structs. */
typedef union Record {
    Link link;
    Field field;
    int64_t words[64];
} Record;
_Static_assert(sizeof(Record) == sizeof((Record *)0)->words, "links and fields must fit a Record");

static Record end_record(Call *call, Record *record, STAT)
{
    record->words[0] = call->status == GW_OK;
    call_end(call, stat, errmsg);
    return *record;
}

/* A copy of the elements of a scalar or a vector; null after a failure. */
static Record *read_records(Call *call, const char *name, const Descriptor *list)
{
    if (list->rank > 1 || descriptor_is_assumed_size(list))
        call_fail(call, GW_ERR_ARGUMENT, "%s must be a scalar, or a vector of known length", name);
    const int64_t count = descriptor_length(list);
    Record *records = call_scratch(call, (size_t)count * sizeof *records);
    for (int64_t i = 0; records && i < count; i++) {
        records[i] = *(const Record *)descriptor_element(list, i);
        if (records[i].words[0] != 1)
            call_fail(call, GW_ERR_ARGUMENT, "%s(%" PRId64 ") was never given a value", name,
                      i + 1);
    }
    return call->status == GW_OK ? records : NULL;
}

Record gwf2_link(const Descriptor *peer, const Descriptor *send, const Descriptor *recv, STAT,
                 const Descriptor *send_tag, const Descriptor *recv_tag)
{
    Call call;
    Array array = {0};
    Record record = {.words = {0}};
    Link *link = &record.link;
    call_begin(&call, "gw_link", NULL, NULL);
    link->peer = call_int(&call, "peer", peer); /* translated later: MPI may not be running yet */
    link->send_tag = call_optional_int(&call, "send_tag", send_tag, 0);
    link->recv_tag = call_optional_int(&call, "recv_tag", recv_tag, 0);
    if (send)
        link->send = *array_counted(&call, "send", send, NULL, &array);
    if (recv)
        link->recv = *array_counted(&call, "recv", recv, NULL, &array);
    return end_record(&call, &record, stat, errmsg);
}

void gwf2_exchange_init(const Descriptor *links, const Descriptor *tag, const Descriptor *comm,
                        gw_request *plan, STAT)
{
    Call call;
    call_begin(&call, "gw_exchange_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, plan);
    const int64_t count = descriptor_length(links);
    Record *records = read_records(&call, "links", links);
    gw_link *list = call_scratch(&call, (size_t)count * sizeof *list);
    for (int64_t i = 0; list && i < count; i++) {
        Link *link = &records[i].link;
        list[i] = (gw_link){
            .peer = peer_to_c(&call, "a link's peer", link->peer),
            .send = link->send.size ? call_keep(&call, &link->send) : NULL,
            .recv = link->recv.size ? call_keep(&call, &link->recv) : NULL,
            .send_tag = link->send_tag,
            .recv_tag = link->recv_tag,
        };
    }
    const int32_t label = call_tag(&call, "tag", tag);
    RUN_TOGETHER(&call, gw_exchange_init(count, list, sizeof *list, label, call.comm, plan),
                 gw_exchange_init(-1, NULL, sizeof *list, label, call.comm, plan));
    call_end(&call, stat, errmsg);
}

/* A scalar holds for every axis. Returns the length of a vector, to compare with the grid later. */
static int64_t read_per_axis(Call *call, const char *name, const Descriptor *list, int64_t *values)
{
    const int64_t length = descriptor_length(list);
    if (length > GW_HALO_AXES)
        call_fail(call, GW_ERR_ARGUMENT,
                  "%s holds %" PRId64 " elements, but at most %d dimensions can be split", name,
                  length, GW_HALO_AXES);
    const int64_t *given = call_integers(call, name, list, length);
    for (int64_t axis = 0; given && axis < (list->rank ? length : GW_HALO_AXES); axis++)
        values[axis] = given[list->rank ? axis : 0];
    return list->rank ? length : 0;
}

Record gwf2_field(const Descriptor *buffer, const Descriptor *width, STAT,
                  const Descriptor *overlap, const Descriptor *first_dim)
{
    Call call;
    Array array = {0};
    Record record = {.words = {0}};
    Field *field = &record.field;
    call_begin(&call, "gw_field", NULL, NULL);
    field->view = *array_shaped(&call, "array", buffer, &array);
    const int32_t first = call_optional_int(&call, "first_dim", first_dim, 1);
    if (first >= 1 && first <= buffer->rank)
        field->halo.first_axis = first - 1;
    else
        call_fail(&call, GW_ERR_ARGUMENT, "first_dim is %d, but array has %d dimensions", first,
                  buffer->rank);
    field->listed[0] = read_per_axis(&call, "width", width, field->halo.width);
    if (overlap)
        field->listed[1] = read_per_axis(&call, "overlap", overlap, field->halo.overlap);
    return end_record(&call, &record, stat, errmsg);
}

static void check_lengths(Call *call, const Field *field, int32_t in_grid)
{
    for (int i = 0; i < 2 && in_grid != GW_UNDEFINED; i++)
        if (field->listed[i] != 0 && field->listed[i] != in_grid)
            call_fail(call, GW_ERR_ARGUMENT,
                      "a field's %s holds %" PRId64 " elements, but the grid has %d axes",
                      i == 0 ? "width" : "overlap", field->listed[i], in_grid);
}

static int32_t halo_flags(Call *call, int32_t in_grid, const Descriptor *axes,
                          const Descriptor *corners)
{
    if (in_grid == GW_UNDEFINED || in_grid > GW_HALO_AXES)
        return 0; /* gw_halo_init says what is wrong */
    const int32_t *exchanged = call_flags(call, "axes", axes, in_grid);
    const int32_t *filled = call_flags(call, "corners", corners, 1);
    int32_t flags = filled && *filled ? GW_HALO_CORNERS : 0;
    for (int32_t axis = 0; axis < in_grid; axis++)
        if (!exchanged || exchanged[axis])
            flags |= GW_HALO_X << axis;
    return flags;
}

void gwf2_halo_init(const Descriptor *fields, const Descriptor *tag, const Descriptor *cart,
                    gw_request *plan, STAT, const Descriptor *axes, const Descriptor *corners)
{
    Call call;
    call_begin(&call, "gw_halo_init", cart, NULL);
    call_set_mode(&call, MODE_PERSISTENT, plan);
    int32_t in_grid = 0;
    RUN(&call, gw_cart_axes(call.comm, &in_grid));
    const int32_t flags = halo_flags(&call, in_grid, axes, corners);
    const int64_t count = descriptor_length(fields);
    Record *records = read_records(&call, "fields", fields);
    gw_field *list = call_scratch(&call, (size_t)count * sizeof *list);
    for (int64_t i = 0; list && i < count; i++) {
        check_lengths(&call, &records[i].field, in_grid);
        list[i] = records[i].field.halo;
        list[i].view = call_keep(&call, &records[i].field.view);
    }
    const int32_t label = call_tag(&call, "tag", tag);
    if (call.status != GW_OK)
        call_refuse(&call, true); /* making a plan waits for the other ranks */
    RUN(&call, gw_halo_init(count, list, sizeof *list, flags, label, call.comm, plan));
    call_end(&call, stat, errmsg);
}
