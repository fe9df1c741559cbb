/* Exchange plans and halos. Links and fields are values that Fortran keeps until a plan is made. */
#include <inttypes.h>
#include <stdlib.h>

#include "lists.h"

/* The first word of a link or a field. */
enum { UNSET, MADE, REFUSED };

typedef struct LinkSide {
    gw_view view; /* of size 0 if it is absent */
    Selection selection;
    bool logical;
} LinkSide;

/* The module's type(gw_link). */
typedef struct Link {
    int64_t made;
    int32_t peer, send_tag, recv_tag;
    LinkSide send, recv;
} Link;

/* A field's arguments that have a value for each axis of the grid. */
enum { WIDTH, OVERLAP, LAYERS, GRID_SIZE, ARRAY_DIMS, LISTS };
static const char *const list_names[LISTS] = {"width", "overlap", "layers", "grid_size",
                                              "array_dims"};

/* The module's type(gw_field). */
typedef struct Field {
    int64_t made;
    gw_field halo; /* without its `view` */
    gw_view view;
    int64_t listed[LISTS]; /* their lengths; 0 for a scalar */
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
    record->words[0] = call->status == GW_OK ? MADE : REFUSED;
    call_end(call, stat, errmsg);
    return *record;
}

static void check_records(Call *call, const char *name, const Descriptor *list)
{
    if (list->rank > 1 || descriptor_is_assumed_size(list))
        call_fail(call, GW_ERR_ARGUMENT, "%s must be a scalar, or a vector of known length", name);
    for (int64_t i = 0; call->status == GW_OK && i < descriptor_length(list); i++)
        if (((const Record *)descriptor_element(list, i))->words[0] != MADE)
            call_fail(call, GW_ERR_ARGUMENT, "%s(%" PRId64 ") was never given a value", name,
                      i + 1);
}

/* A copy of the elements of a scalar or a vector; null after a failure. */
static Record *read_records(Call *call, const char *name, const Descriptor *list)
{
    check_records(call, name, list);
    const int64_t count = descriptor_length(list);
    Record *records = call_scratch(call, (size_t)count * sizeof *records);
    for (int64_t i = 0; records && i < count; i++)
        records[i] = *(const Record *)descriptor_element(list, i);
    return records;
}

static void read_link_side(Call *call, const char *name, const Descriptor *buffer,
                           const Descriptor *dim, LinkSide *side)
{
    Array array = {0};
    if (!buffer)
        return;
    side->view = *(dim ? array_shaped(call, name, buffer, &array)
                       : array_counted(call, name, buffer, NULL, &array));
    side->logical = array.logical;
    if (!dim)
        return;
    const int32_t chosen = call_int(call, "dim", dim);
    if (chosen >= 1 && chosen <= buffer->rank)
        side->selection = (Selection){.first_axis = chosen - 1, .axes = 1};
    else
        call_fail(call, GW_ERR_ARGUMENT, "dim is %d, but %s has %d dimensions", chosen, name,
                  buffer->rank);
}

Record gwf2_link(const Descriptor *peer, const Descriptor *send, const Descriptor *recv, STAT,
                 const Descriptor *send_tag, const Descriptor *recv_tag,
                 const Descriptor *send_indices, const Descriptor *recv_indices,
                 const Descriptor *dim, const Descriptor *lower)
{
    Call call;
    Record record = {.words = {0}};
    Link *link = &record.link;
    call_begin(&call, "gw_link", NULL, NULL);
    link->peer = call_int(&call, "peer", peer); /* translated later: MPI may not be running yet */
    link->peer = call.status == GW_OK ? link->peer : GW_PROC_NULL;
    link->send_tag = call_optional_int(&call, "send_tag", send_tag, 0);
    link->recv_tag = call_optional_int(&call, "recv_tag", recv_tag, 0);
    read_link_side(&call, "send", send, send_indices ? dim : NULL, &link->send);
    read_link_side(&call, "recv", recv, recv_indices ? dim : NULL, &link->recv);
    link->send.selection.origin = link->recv.selection.origin =
        lower ? call_integer(&call, "lower", lower) : 1;
    if (send_indices)
        link->send.selection.copy = list_copy(&call, "send_indices", send_indices);
    if (recv_indices)
        link->recv.selection.copy = list_copy(&call, "recv_indices", recv_indices);
    return end_record(&call, &record, stat, errmsg);
}

/* The view as `op` takes it, or null if the side has none. */
static const gw_view *view_for(Call *call, LinkSide *side, gw_op op)
{
    if (side->view.size == 0)
        return NULL;
    if (side->logical && op != GW_NULL && op != GW_LAND && op != GW_LOR && op != GW_LXOR)
        call_fail(call, GW_ERR_MISMATCH, "op must be GW_LAND, GW_LOR or GW_LXOR for logicals");
    if (op == GW_MINLOC || op == GW_MAXLOC) {
        const bool narrow = side->view.type == GW_I32 || side->view.type == GW_F32;
        Array array = {side->view, narrow ? 4 : 8, .form = FORM_ARRAY};
        array_pair(&array, false);
        if (array.form == FORM_UNPAIRED)
            array_bound(call, "each array", &array, WHOLE); /* which says what is wrong */
        side->view = array.view;
    }
    return call_keep(call, &side->view);
}

/* Fail the peers' plans, by one that the library refuses for its lack of an operator. */
static gw_status refuse_links(const Call *call, const Descriptor *links, int32_t tag,
                              gw_request *plan)
{
    const bool readable = links->rank <= 1 && !descriptor_is_assumed_size(links);
    const int64_t count = readable ? descriptor_length(links) : 0;
    gw_link *list = calloc((size_t)count + 1, sizeof *list);
    for (int64_t i = 0; list && i < count; i++) {
        const Link *link = (const Link *)descriptor_element(links, i);
        list[i].peer = link->made != UNSET && link->peer >= 0 ? link->peer : GW_PROC_NULL;
    }
    gw_status status = gw_combine_init(count, list, sizeof *list, GW_NULL, tag, call->comm, plan);
    free(list);
    return status;
}

void gwf2_exchange_init(const Descriptor *links, const Descriptor *tag, const Descriptor *comm,
                        gw_request *plan, STAT, const Descriptor *op)
{
    Call call;
    call_begin(&call, "gw_exchange_init", comm, NULL);
    call_set_mode(&call, MODE_PERSISTENT, plan);
    const int64_t count = descriptor_length(links);
    Record *records = read_records(&call, "links", links);
    gw_link *list = call_scratch(&call, (size_t)count * sizeof *list);
    const gw_op combiner = op ? call_op(&call, op) : GW_NULL;
    for (int64_t i = 0; list && i < count; i++) {
        Link *link = &records[i].link;
        list[i] = (gw_link){
            .peer = peer_to_c(&call, "a link's peer", link->peer),
            .send = view_for(&call, &link->send, combiner),
            .recv = view_for(&call, &link->recv, combiner),
            .send_tag = link->send_tag,
            .recv_tag = link->recv_tag,
            .send_indices = list_borrow(&call, &link->send.selection),
            .recv_indices = list_borrow(&call, &link->recv.selection),
        };
    }
    const int32_t label = call_tag(&call, "tag", tag);
    RUN_TOGETHER(&call,
                 op ? gw_combine_init(count, list, sizeof *list, combiner, label, call.comm, plan)
                    : gw_exchange_init(count, list, sizeof *list, label, call.comm, plan),
                 refuse_links(&call, links, label, plan));
    lists_give_back(list, count);
    call_end(&call, stat, errmsg);
}

/* A scalar holds for every axis. The length of a vector is compared with the grid later. */
static void read_per_axis(Call *call, Field *field, int which, const Descriptor *list,
                          int64_t *values)
{
    if (!list)
        return;
    const int64_t length = descriptor_length(list);
    if (length > GW_HALO_AXES)
        call_fail(call, GW_ERR_ARGUMENT,
                  "%s holds %" PRId64 " elements, but at most %d dimensions can be split",
                  list_names[which], length, GW_HALO_AXES);
    const int64_t *given = call_integers(call, list_names[which], list, length);
    for (int64_t axis = 0; given && axis < (list->rank ? length : GW_HALO_AXES); axis++)
        values[axis] = given[list->rank ? axis : 0];
    field->listed[which] = list->rank ? length : 0;
}

static void read_mapping(Call *call, Field *field, int rank, const Descriptor *first_dim,
                         const Descriptor *array_dims)
{
    int64_t dims[GW_HALO_AXES] = {0};
    const int32_t first = call_optional_int(call, "first_dim", first_dim, 1);
    if (first < 1 || first > rank)
        call_fail(call, GW_ERR_ARGUMENT, "first_dim is %d, but array has %d dimensions", first,
                  rank);
    else if (first_dim && array_dims)
        call_fail(call, GW_ERR_ARGUMENT, "give first_dim or array_dims, not both");
    else
        field->halo.first_axis = first - 1;
    read_per_axis(call, field, ARRAY_DIMS, array_dims, dims);
    field->halo.mapped = array_dims != NULL;
    for (int axis = 0; array_dims && axis < GW_HALO_AXES; axis++)
        if (dims[axis] < 0 || dims[axis] > rank)
            call_fail(call, GW_ERR_ARGUMENT,
                      "array_dims holds %" PRId64 ", but array has %d dimensions", dims[axis],
                      rank);
        else
            field->halo.axis[axis] = dims[axis] ? (int32_t)dims[axis] - 1 : GW_UNDEFINED;
}

Record gwf2_field(const Descriptor *buffer, const Descriptor *width, STAT,
                  const Descriptor *overlap, const Descriptor *first_dim,
                  const Descriptor *array_dims, const Descriptor *layers,
                  const Descriptor *grid_size)
{
    Call call;
    Array array = {0};
    Record record = {.words = {0}};
    Field *field = &record.field;
    call_begin(&call, "gw_field", NULL, NULL);
    field->view = *array_shaped(&call, "array", buffer, &array);
    read_mapping(&call, field, buffer->rank, first_dim, array_dims);
    read_per_axis(&call, field, WIDTH, width, field->halo.width);
    read_per_axis(&call, field, OVERLAP, overlap, field->halo.overlap);
    read_per_axis(&call, field, LAYERS, layers, field->halo.layers);
    read_per_axis(&call, field, GRID_SIZE, grid_size, field->halo.grid_size);
    for (int axis = 0; layers && axis < GW_HALO_AXES; axis++)
        if (field->halo.layers[axis] == 0) /* which C would take for all */
            field->halo.width[axis] = 0;
    return end_record(&call, &record, stat, errmsg);
}

static void check_lengths(Call *call, const Field *field, int32_t in_grid)
{
    for (int i = 0; i < LISTS && in_grid != GW_UNDEFINED; i++)
        if (field->listed[i] != 0 && field->listed[i] != in_grid)
            call_fail(call, GW_ERR_ARGUMENT,
                      "a field's %s holds %" PRId64 " elements, but the grid has %d axes",
                      list_names[i], field->listed[i], in_grid);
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

static gw_field *read_fields(Call *call, const Descriptor *fields, const Descriptor *axes,
                             const Descriptor *corners, int32_t *flags)
{
    int32_t in_grid = 0;
    RUN(call, gw_cart_axes(call->comm, &in_grid));
    *flags = halo_flags(call, in_grid, axes, corners);
    const int64_t count = descriptor_length(fields);
    check_records(call, "fields", fields);
    gw_field *list = call_scratch(call, (size_t)count * sizeof *list);
    gw_view *views = call_scratch(call, (size_t)count * sizeof *views);
    for (int64_t i = 0; views && i < count; i++) {
        const Field *field = (const Field *)descriptor_element(fields, i);
        check_lengths(call, field, in_grid);
        list[i] = field->halo;
        views[i] = field->view;
        list[i].view = call_keep(call, &views[i]);
    }
    return list;
}

void gwf2_halo_init(const Descriptor *fields, const Descriptor *tag, const Descriptor *cart,
                    gw_request *plan, STAT, const Descriptor *axes, const Descriptor *corners)
{
    Call call;
    int32_t flags = 0;
    call_begin(&call, "gw_halo_init", cart, NULL);
    call_set_mode(&call, MODE_PERSISTENT, plan);
    const gw_field *list = read_fields(&call, fields, axes, corners, &flags);
    const int32_t label = call_tag(&call, "tag", tag);
    if (call.status != GW_OK)
        call_refuse(&call, true); /* making a plan waits for the other ranks */
    RUN(&call,
        gw_halo_init(descriptor_length(fields), list, sizeof *list, flags, label, call.comm, plan));
    call_end(&call, stat, errmsg);
}

void gwf2_halo_update(const Descriptor *fields, const Descriptor *cart, TRAILING,
                      const Descriptor *axes, const Descriptor *corners)
{
    Call call;
    int32_t flags = 0;
    call_begin(&call, "gw_halo_update", cart, stream);
    const gw_field *list = read_fields(&call, fields, axes, corners, &flags);
    if (call.status != GW_OK)
        call_refuse(&call, true);
    RUN(&call, gw_halo_update(descriptor_length(fields), list, sizeof *list, flags, call.comm,
                              call.stream));
    call_end(&call, stat, errmsg);
}
