/* Boxes that a rank has and wants in the same memory. */
#include <sys/mman.h>

#include "scene.h"

#define STREAM (gpu_count > 0 ? NULL : READY)

/* The pages that a rank has are read-only, so even a write of the same value would show. */
UNIT(elements_in_place_are_not_written)
{
    const int64_t page = sysconf(_SC_PAGESIZE);
    char *data =
        mmap(NULL, (size_t)(3 * page), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(data + page, world_rank + 1, (size_t)page);
    CHECK_EQ(mprotect(data + page, (size_t)page, PROT_READ), 0);
    gw_view whole = host_view(data, GW_U8, 3 * page);
    MUST(gw_buffer_wrap(data, 3 * page, GW_MEMORY_HOST, 0, 0, NULL, &whole.buffer));
    gw_view inner = host_view(data + page, GW_U8, page); /* with a buffer of its own */
    MUST(gw_buffer_wrap(data + page, page, GW_MEMORY_HOST, 0, 0, NULL, &inner.buffer));
    gw_request plan = GW_NULL;
    MUST(gw_redistribute_init(1, &(gw_box){sizeof(gw_box), 1, &inner, {page * world_rank}},
                              &(gw_box){sizeof(gw_box), 1, &whole, {page * (world_rank - 1)}},
                              sizeof(gw_box), 1, (int64_t[]){page * world_size}, 0, GW_ANY_TAG,
                              WORLD, &plan));
    MUST(gw_run(plan, READY, NULL));
    CHECK_EQ(data[0], (world_rank + world_size - 1) % world_size + 1);
    CHECK_EQ(data[3 * page - 1], (world_rank + 1) % world_size + 1);
    MUST(gw_release(plan));
    MUST(gw_release(whole.buffer));
    MUST(gw_release(inner.buffer));
    munmap(data, (size_t)(3 * page));
}

enum { SIDE = 3, CELLS = 40 };

/* SIDE x SIDE of the cells, at any place and strides. */
static gw_view somewhere(const array *cells, uint64_t chance)
{
    gw_view view = cells->view;
    int64_t fast = 1 + (int64_t)(chance % 2);
    int64_t slow = SIDE * fast + (int64_t)(chance / 2 % 2);
    int turned = (int)(chance / 4 % 2);
    view.axes = 2;
    view.extent[0] = view.extent[1] = SIDE;
    view.stride[turned] = 4 * fast;
    view.stride[!turned] = 4 * slow;
    view.offset = 4 * (int64_t)(chance / 8 % (uint64_t)(CELLS - (SIDE - 1) * (fast + slow)));
    return view;
}

static int64_t cell_of(const gw_view *view, int64_t i, int64_t j)
{
    return (view->offset + i * view->stride[0] + j * view->stride[1]) / 4;
}

UNIT(boxes_in_one_array_may_overlap_in_any_way)
{
    array cells = my_numbers(CONTIGUOUS, CELLS);
    const int64_t period[] = {SIDE, (int64_t)SIDE * world_size};
    for (uint64_t seed = 0; seed < 60; seed++) {
        gw_view had = somewhere(&cells, scramble(seed));
        gw_view wanted = somewhere(&cells, scramble(seed % 4 ? ~seed : seed));
        int64_t first = (int64_t)SIDE * world_rank;
        int64_t shift = (int64_t)(seed % 3);
        gw_request plan = GW_NULL;
        check_step("seed %d", (int)seed);
        fill_now(&cells, from_rank(world_rank));
        MUST(gw_redistribute_init(1, &(gw_box){sizeof(gw_box), 2, &had, {0, first}},
                                  &(gw_box){sizeof(gw_box), 2, &wanted, {0, first + shift}},
                                  sizeof(gw_box), 2, period, 0, GW_ANY_TAG, WORLD, &plan));
        for (int64_t i = 0; i < SIDE; i++)
            for (int64_t j = 0; j < SIDE; j++) {
                int64_t column = (first + shift + j) % period[1];
                write_numbers(&cells, cell_of(&wanted, i, j), 1,
                              from_rank((int32_t)(column / SIDE)) +
                                  (int32_t)cell_of(&had, i, column % SIDE));
            }
        run_in_turn(plan, (int)seed / 3, STREAM);
        CHECK_ARRAY(&cells);
        MUST(gw_release(plan));
    }
    array_free(&cells);
}

/* Contiguous and large, so that each route is tempted to use the array itself. */
UNIT(a_ring_is_rotated_in_place)
{
    const int64_t length = 50000;
    const int64_t period = length * world_size;
    for (int turn = 0; turn < 6 * memory_count; turn++) {
        check_step("turn %d", turn);
        array ring = numbers_in(memories[turn / 6], CONTIGUOUS, length, 0);
        int64_t first = length * world_rank;
        int64_t shift = turn % 2 ? length : -length / 3;
        gw_request plan = GW_NULL;
        MUST(gw_redistribute_init(1, &(gw_box){sizeof(gw_box), 1, &ring.view, {first}},
                                  &(gw_box){sizeof(gw_box), 1, &ring.view, {first + shift}},
                                  sizeof(gw_box), 1, &period, 0, GW_ANY_TAG, WORLD, &plan));
        fill_now(&ring, (int32_t)first);
        for (int run = 0; run < 3; run++)
            run_in_turn(plan, turn, STREAM);
        for (int64_t i = 0; i < length; i++)
            write_numbers(&ring, i, 1, (int32_t)((first + i + 3 * shift + period) % period));
        MUST(gw_release(plan));
        FINISH(&ring);
    }
}
