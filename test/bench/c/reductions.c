/* Large f64 sums. */
#include "arrays.h"
#include "rows.h"

static void note_protocol(vectors *v)
{
    allreduce_by_gangway(v);
    report_note("%s protocol", last_protocol());
}

void row_allreduce(const char *size)
{
    vectors v = vectors_new(parse_size(size));
    measure_in_use(use_vectors, &(contest){spoil_vectors,
                                           holds_sum,
                                           {{"gangway", allreduce_by_gangway, &v, 0},
                                            {"mpi", allreduce_by_mpi, &v, 0}}});
    note_protocol(&v);
    vectors_free(&v);
}

/* MPI gets both kinds of array, in case the size of their pages matters to it. */
void row_heap_allreduce(const char *size)
{
    int64_t bytes = parse_size(size);
    gw_heap heap = GW_NULL;
    void *bases[2];
    gw_buffer buffers[2];
    MUST(gw_heap_create(GW_COMM_WORLD, GW_MEMORY_HOST, 2 * bytes, &heap));
    for (int i = 0; i < 2; i++)
        MUST(gw_heap_allocate(heap, bytes, &bases[i], &buffers[i]));
    vectors ordinary = vectors_new(bytes);
    vectors shared = vectors_at(bases[0], bases[1], bytes);
    shared.send_view.buffer = buffers[0];
    shared.recv_view.buffer = buffers[1];

    measure_in_use(use_vectors, &(contest){spoil_vectors,
                                           holds_sum,
                                           {{"gangway", allreduce_by_gangway, &shared, 0},
                                            {"mpi", allreduce_by_mpi, &ordinary, 0},
                                            {"mpi-in-heap", allreduce_by_mpi, &shared, 0}}});
    note_protocol(&shared);
    for (int i = 0; i < 2; i++)
        MUST(gw_release(buffers[i]));
    MUST(gw_release(heap));
    vectors_free(&ordinary);
}
