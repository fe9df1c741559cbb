/* Views as programs make them: columns, faces, blocks and fields of arrays. */
#include "unit.h"

/* A whole array of f64, its first axis fastest, that holds first, first + step, ... */
static array grid(int32_t axes, const int64_t *extent, double first, double step)
{
    gw_view shape;
    MUST(gw_view_dense(&first, GW_F64, axes, extent, &shape));
    array a = array_new(usual_memory, shape);
    for (int64_t i = 0; i < a.count; i++)
        *(double *)array_at(&a, i) = first + step * (double)i;
    array_upload(&a);
    return a;
}

static gw_view slice(gw_view view, int32_t axis, int64_t first, int64_t count)
{
    MUST(gw_view_slice(&view, axis, first, count, 1));
    return view;
}

UNIT(dense_view_describes_a_column_major_array)
{
    int16_t data[2 * 3 * 4];
    gw_view view;
    memset(&view, 0x55, sizeof view);
    MUST(gw_view_dense(data, GW_I16, 3, (int64_t[]){2, 3, 4}, &view));
    CHECK(view.size == sizeof view && view.axes == 3 && view.type == GW_I16);
    CHECK(view.buffer == GW_NULL && view.base == data && view.memory == GW_MEMORY_AUTO);
    CHECK(view.bytes == sizeof data && view.offset == 0);
    CHECK(view.extent[0] == 2 && view.extent[1] == 3 && view.extent[2] == 4);
    CHECK(view.stride[0] == 2 && view.stride[1] == 4 && view.stride[2] == 12);

    MUST(gw_view_slice(&view, 2, 3, 2, -2));
    CHECK(view.offset == 36 && view.extent[2] == 2 && view.stride[2] == -24);
    MUST(gw_view_slice(&view, 2, 1, 1, 1));
    CHECK(view.offset == 12 && view.extent[2] == 1 && view.bytes == sizeof data);
    MUST(gw_view_slice(&view, 0, 0, 0, 1));
    CHECK_EQ(view.extent[0], 0);
}

UNIT(column_goes_into_a_column_of_the_same_array)
{
    array a = grid(2, (int64_t[]){8, 6}, world_rank + 1, 0);
    gw_view send = slice(a.view, 1, 4, 1);
    gw_view recv = slice(a.view, 1, 0, 1);
    MUST(gw_sendrecv(&send, PEER, 0, &recv, PEER, 0, WORLD, NULL, NULL));
    for (int i = 0; i < 8; i++)
        *(double *)array_at(&a, i) = PEER + 1;
    FINISH(&a);
}

UNIT(interleaved_rows_of_one_array_do_not_overlap)
{
    array a = grid(2, (int64_t[]){8, 6}, from_rank(world_rank), 1);
    gw_view send = slice(a.view, 0, 6, 1);
    gw_view recv = slice(a.view, 0, 0, 1);
    MUST(gw_sendrecv(&send, PEER, 0, &recv, PEER, 0, WORLD, NULL, NULL));
    for (int i = 0; i < 48; i += 8)
        *(double *)array_at(&a, i) = from_rank(PEER) + i + 6;
    FINISH(&a);
}

UNIT(reduction_of_a_block_leaves_its_border_alone)
{
    array a = grid(2, (int64_t[]){4, 4}, 100 * world_rank, 1);
    array b = grid(2, (int64_t[]){4, 4}, -1, 0);
    gw_view send = slice(slice(a.view, 0, 1, 2), 1, 1, 2);
    gw_view recv = slice(slice(b.view, 0, 1, 2), 1, 1, 2);
    MUST(gw_allreduce(&send, &recv, GW_SUM, WORLD, NULL));
    static const int inner[] = {5, 6, 9, 10};
    for (int i = 0; i < LENGTH(inner); i++)
        *(double *)array_at(&b, inner[i]) = 100 + 2 * inner[i];
    FINISH(&a);
    FINISH(&b);
}

UNIT(offset_need_not_be_a_multiple_of_the_element)
{
    array send = numbers_in(usual_memory, CONTIGUOUS, 8, 1);
    array recv = blank(CONTIGUOUS, 4);
    send.view.offset = 4;
    send.view.type = recv.view.type = GW_I64;
    send.view.extent[0] = recv.view.extent[0] = 2;
    send.view.stride[0] = recv.view.stride[0] = 8;
    swap_with_peer(&send, &recv, NULL);
    FINISH_WITH(&recv, 2);
    FINISH(&send);
}

UNIT(padded_elements_arrive_whole_and_leave_the_padding)
{
    gw_view shape = {.axes = 1, .type = GW_OPAQUE(13), .bytes = 64, .extent = {2}, .stride = {32}};
    array send = array_new(usual_memory, shape);
    array recv = array_new(usual_memory, shape);
    memcpy(array_at(&send, 0), "first element", 13);
    memcpy(array_at(&send, 1), "third element", 13);
    array_upload(&send);
    array_upload(&recv);
    swap_with_peer(&send, &recv, NULL);
    memcpy(array_at(&recv, 0), array_at(&send, 0), 13);
    memcpy(array_at(&recv, 1), array_at(&send, 1), 13);
    FINISH(&send);
    FINISH(&recv);
}

UNIT(face_of_a_cube_is_packed_by_one_launch)
{
    enum { N = 64 };
    static double face[N * N];
    array cube = grid(3, (int64_t[]){N, N, N}, 0, 1);
    gw_view send = slice(cube.view, 0, 0, 1);
    gw_view recv = host_view(face, GW_F64, LENGTH(face));
    if (sim.version)
        sim.reset_counters();
    MUST(gw_sendrecv(&send, PEER, 0, &recv, PEER, 0, WORLD, NULL, NULL));
    if (sim.version && memory_is_on_gpu(usual_memory)) {
        CHECK_EQ(sim.counter("launches"), 1);
        CHECK(sim.counter("copies") <= 4); /* an MPI that takes GPU memory copies it in pieces */
    }
    int i = 0;
    while (i < LENGTH(face) && face[i] == N * i)
        i++;
    CHECK_EQ(i, LENGTH(face));
    FINISH(&cube);
}

UNIT(alltoallw_transposes_pencils_without_packing_by_hand)
{
    /* Element (x, y) of a 5 by 7 field is x + 5 y. It is cut along y first, and then along x. */
    static const int64_t xs[] = {0, 2, 5};
    static const int64_t ys[] = {0, 4, 7};
    int64_t my_xs = xs[world_rank + 1] - xs[world_rank];
    int64_t my_ys = ys[world_rank + 1] - ys[world_rank];
    array before = grid(2, (int64_t[]){5, my_ys}, 5.0 * (double)ys[world_rank], 1);
    array after = grid(2, (int64_t[]){7, my_xs}, -1, 0);
    gw_view x_first = after.view;
    for (int axis = 0; axis < 2; axis++) {
        x_first.extent[axis] = after.view.extent[!axis];
        x_first.stride[axis] = after.view.stride[!axis];
    }
    gw_view sends[2];
    gw_view recvs[2];
    for (int r = 0; r < 2; r++) {
        sends[r] = slice(before.view, 0, xs[r], xs[r + 1] - xs[r]);
        recvs[r] = slice(x_first, 1, ys[r], ys[r + 1] - ys[r]);
    }
    MUST(gw_alltoallw(sends, recvs, sizeof(gw_view), WORLD, NULL));
    for (int64_t x = 0; x < my_xs; x++)
        for (int64_t y = 0; y < 7; y++)
            *(double *)array_at(&after, y + 7 * x) = (double)(xs[world_rank] + x + 5 * y);
    FINISH(&before);
    FINISH(&after);
}

UNIT(alltoallw_steps_through_views_by_the_size_given)
{
    struct {
        gw_view view;
        int64_t later_field;
    } grown[2][2] = {0};
    array arrays[2] = {numbers_in(usual_memory, CONTIGUOUS, 2, 2 * world_rank),
                       blank(CONTIGUOUS, 2)};
    for (int i = 0; i < 4; i++) {
        grown[i / 2][i % 2].view = slice(arrays[i / 2].view, 0, i % 2, 1);
        grown[i / 2][i % 2].view.size = 0; /* view_size stands for it */
    }
    MUST(gw_alltoallw(&grown[0][0].view, &grown[1][0].view, sizeof grown[0][0], WORLD, NULL));
    write_numbers(&arrays[1], 0, 1, world_rank);
    write_numbers(&arrays[1], 1, 1, 2 + world_rank);
    FINISH(&arrays[0]);
    FINISH(&arrays[1]);
}

UNIT(view_struct_is_not_read_after_the_call)
{
    array send = my_numbers(BLOCK, 24);
    array recv = blank(BLOCK, 24);
    array copy = recv;
    gw_request request = start_recv(&copy, 0, NULL);
    memset(&copy.view, 0xff, sizeof copy.view);
    MUST(gw_send(&send.view, PEER, 0, WORLD, NULL));
    MUST(gw_wait(&request, NULL));
    FINISH_WITH(&recv, from_rank(PEER));
    FINISH(&send);
}

UNIT(empty_view_needs_no_memory)
{
    gw_view none = host_view(NULL, GW_F64, 0);
    gw_envelope envelope = new_envelope();
    MUST(gw_sendrecv(&none, PEER, 2, &none, PEER, 2, WORLD, READY, &envelope));
    CHECK_ENVELOPE(envelope, PEER, 2, 0);
    MUST(gw_allreduce(&none, &none, GW_SUM, WORLD, READY));
}
