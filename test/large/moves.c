/* Gathers, scatters and all-to-alls whose chunks hold the blocks of only some ranks. */
#include "large.h"

typedef enum mover { GATHER, SCATTER, ALLGATHER, ALLTOALL, MOVERS } mover;

/* The first number of the block that goes from one rank to another. */
static int32_t first_of(mover kind, int32_t from, int32_t to)
{
    return 1000 * (MOST_RANKS * from + (kind == ALLGATHER ? 0 : to));
}

static gw_status call(mover kind, const gw_view *send, const gw_view *recv, int32_t root, team t)
{
    return kind == GATHER      ? gw_gather(send, recv, root, t.comm, READY)
           : kind == SCATTER   ? gw_scatter(send, recv, root, t.comm, READY)
           : kind == ALLGATHER ? gw_allgather(send, recv, t.comm, READY)
                               : gw_alltoall(send, recv, t.comm, READY);
}

/* The ranks differ in memory and layout, and so in route, and take turns at each. */
static array array_for(int turn, int side, int64_t count)
{
    uint64_t bits = scramble((2 * (uint64_t)turn + side) * MOST_RANKS + (uint64_t)world_rank);
    return array_new(bits % 3 ? usual_memory : GW_MEMORY_HOST,
                     layout_shape(bits / 3 % 2 ? STEPPED : CONTIGUOUS, GW_I32, count));
}

static void check_move(team t, mover kind, int64_t block, int32_t root, bool in_place)
{
    static int turn;
    check_step("kind %d, blocks of %d, root %d, in place %d", kind, (int)block, root, in_place);
    bool is_root = world_rank == root;
    int32_t sent = kind == ALLTOALL ? t.size : kind == SCATTER ? t.size * is_root : 1;
    int32_t received = kind == SCATTER ? 1 : kind == GATHER ? t.size * is_root : t.size;
    array send = array_for(++turn, 0, sent * block);
    array recv = array_for(turn, 1, received * block);
    in_place &= sent > 0 && received > 0;
    array *from = in_place && kind != SCATTER ? &recv : &send;
    array *to = in_place && kind == SCATTER ? &send : &recv;
    for (int32_t i = 0; i < sent; i++)
        write_numbers(from, (in_place && sent == 1 ? world_rank : i) * block, block,
                      first_of(kind, world_rank, kind == GATHER ? root : i));
    array_upload(&send);
    array_upload(&recv);
    MUST(call(kind, sent ? &from->view : NULL, received ? &to->view : NULL, root, t));
    for (int32_t i = 0; i < received && to == &recv; i++)
        write_numbers(to, i * block, block, first_of(kind, kind == SCATTER ? root : i, world_rank));
    FINISH(&send);
    FINISH(&recv);
}

UNIT(every_block_arrives_whatever_the_groups_and_routes)
{
    /* Whole blocks in groups of five, and then two stretches in pairs. */
    static const int64_t blocks[] = {101, 300};
    team t = team_new(world_size, "mpi", "2K");
    for (mover kind = 0; kind < MOVERS; kind++)
        for (int i = 0; i < 2 * LENGTH(blocks); i++)
            check_move(t, kind, blocks[i / 2], (3 * i + (int)kind) % t.size, i % 2);
    team_free(t);
}

/* Its ranks are not those of the channel, which the messages travel on. */
UNIT(blocks_arrive_on_a_communicator_in_another_order)
{
    team t = {GW_NULL, world_size};
    MUST(gw_configure("chunk", "2K"));
    MUST(gw_comm_split(WORLD, 0, -world_rank, &t.comm));
    int32_t own = world_rank;
    world_rank = world_size - 1 - own;
    for (mover kind = 0; kind < MOVERS; kind++)
        check_move(t, kind, 150, 2, false);
    world_rank = own;
    MUST(gw_configure("chunk", NULL));
    team_free(t);
}
