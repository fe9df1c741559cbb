/* The actions that make something, and let it go again. */
#include "scenario.h"

static gw_status drop(trial *t, gw_status made, const gw_handle *handle)
{
    CHECKF((made == GW_OK) == (*handle != GW_NULL), "the handle and the status disagree");
    noted(t, made);
    MUST(gw_release(*handle));
    gw_status trimmed = gw_scratch_trim();
    return made == GW_OK ? trimmed : made;
}

static gw_status duplicate(trial *t)
{
    gw_comm comm = GW_NULL;
    return drop(t, gw_comm_dup(t->comm, &comm), &comm);
}
const action a_dup = {duplicate, NULL, ON_THE_WORLD};

static gw_status split(trial *t)
{
    gw_comm comm = GW_NULL;
    return drop(t, gw_comm_split(t->comm, world_rank, 0, &comm), &comm);
}
const action a_split = {split, NULL, ON_THE_WORLD};

static gw_status split_node(trial *t)
{
    gw_comm comm = GW_NULL;
    return drop(t, gw_comm_split_node(t->comm, 0, &comm), &comm);
}
const action a_node_split = {split_node, NULL, ON_THE_WORLD};

static gw_status grid(trial *t)
{
    gw_comm comm = GW_NULL;
    return drop(t, gw_cart_create(t->comm, 1, &world_size, &(int32_t){1}, 0, &comm), &comm);
}
const action a_grid = {grid, NULL, ON_THE_WORLD};

static gw_status sub_grid(trial *t)
{
    gw_comm comm = GW_NULL;
    return drop(t, gw_cart_sub(t->comm, 1, &(int32_t){1}, &comm), &comm);
}
const action a_sub_grid = {sub_grid, NULL, ON_A_GRID};

static gw_status export(trial *t)
{
    int32_t fortran = 0;
    int32_t relation = 0;
    gw_comm comm = GW_NULL;
    STEP(gw_comm_set_reproducible(t->comm, 1));
    STEP(gw_comm_to_fortran(t->comm, &fortran));
    STEP(gw_comm_compare(t->comm, WORLD, &relation));
    CHECK_EQ(relation, GW_CONGRUENT);
    return drop(t, gw_comm_from_fortran(fortran, GW_ADOPT_DUPLICATE, &comm), &comm);
}
const action an_export = {export, NULL, ON_A_NEW_COPY};

static gw_status protocol(trial *t)
{
    return gw_comm_set_protocol(t->comm, t->scenario->protocol);
}
const action a_protocol = {protocol, NULL, ON_A_NEW_COPY};

static gw_status heap(trial *t)
{
    gw_heap made = GW_NULL;
    gw_buffer buffer = GW_NULL;
    void *base = NULL;
    STEP(gw_heap_create(t->comm, t->send.memory, 4096, &made));
    gw_status status = GW_OK;
    /* The second fits only in the room of the first. */
    for (int i = 0; i < 2 && status == GW_OK; i++) {
        status = noted(t, gw_heap_allocate(made, 4096, &base, &buffer));
        MUST(gw_release(buffer));
    }
    MUST(gw_release(made));
    return status;
}
const action a_heap = {heap, NULL, ON_A_NEW_COPY};

/* The caller still has what could not be freed, and may try again. */
static gw_status copy_through(trial *t, void *middle)
{
    int64_t bytes = t->send.view.bytes;
    gw_stream stream = NULL;
    STEP(gw_stream_create(&stream));
    gw_status status = noted(t, gw_copy(middle, t->send.view.base, bytes, stream));
    if (status == GW_OK)
        status = noted(t, gw_copy(t->recv.view.base, middle, bytes, GW_STREAM_ALL));
    gw_status destroyed = noted(t, gw_stream_destroy(stream));
    if (destroyed != GW_OK)
        MUST(gw_stream_destroy(stream));
    return status == GW_OK ? destroyed : status;
}

static gw_status copy(trial *t)
{
    for (gw_memory memory = GW_MEMORY_HOST; memory <= GW_MEMORY_POOL; memory++) {
        void *middle = NULL;
        STEP(gw_malloc(memory, t->send.view.bytes, &middle));
        gw_status status = copy_through(t, middle);
        gw_status freed = noted(t, gw_free(memory, middle));
        if (freed != GW_OK)
            MUST(gw_free(memory, middle));
        STEP(status == GW_OK ? freed : status);
    }
    return GW_OK;
}

static void expect_own(trial *t)
{
    write_numbers(&t->recv, 0, t->recv.count, first_of(t, world_rank));
}
const action a_copy = {copy, expect_own, ON_THE_WORLD};
