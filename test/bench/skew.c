/*
 * What agreement costs back-to-back broadcasts and reductions whose ranks arrive at different
 * times. Plain MPI lets a rank that only sends run ahead, and agreement makes it wait for the
 * others.
 *
 *     python3 test/unit/nodes/two_hosts.py --ranks 1,1 openmpi build/test/bench/skew-openmpi
 *
 * An argument is the number of rounds. Each round times a batch of calls in both ways, with the
 * same work before each call. A row gives the median microseconds for a call and its work, and the
 * quartiles of the rounds' ratios.
 */
#include <gangway.h>
#include <mpi.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLS = 100, MOST_ROUNDS = 1001, MOST_ELEMENTS = 8192 };
enum operation { BCAST, REDUCE, ALLREDUCE, OPERATIONS };
enum arrival { TOGETHER, ROOT_LATE, OTHERS_LATE, IN_TURNS, AT_RANDOM, ARRIVALS };

#define LATE_SECONDS 100e-6

static const char *const operation_names[] = {"bcast", "reduce", "allreduce"};
static const char *const arrival_names[] = {"together", "root-late", "others-late", "in-turns",
                                            "at-random"};
static int rank, ranks;
static double sent[MOST_ELEMENTS], received[MOST_ELEMENTS];

struct row {
    enum operation operation;
    enum arrival arrival;
    int count;
};

static void require(bool condition, const char *otherwise)
{
    if (condition)
        return;
    (void)fprintf(stderr, "skew: %s\n", otherwise);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void must(gw_status status)
{
    require(status == GW_OK, gw_error_message());
}

/* Test hosts share their cores, so no launcher can keep their ranks apart. */
static void take_own_core(void)
{
    cpu_set_t allowed, own;
    CPU_ZERO(&own);
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < ranks)
        return;
    for (int core = 0, passed = 0; passed <= rank; core++)
        if (CPU_ISSET(core, &allowed) && passed++ == rank)
            CPU_SET(core, &own);
    require(sched_setaffinity(0, sizeof own, &own) == 0, "a rank can't be bound to its core");
}

static void work(enum arrival arrival, int call, unsigned *seed)
{
    const double shares[ARRIVALS] = {0, rank == 0, rank != 0, call % ranks == rank,
                                     rand_r(seed) / (double)RAND_MAX};
    for (double end = MPI_Wtime() + shares[arrival] * LATE_SECONDS; MPI_Wtime() < end;)
        continue;
}

static void call_mpi(const struct row *row)
{
    if (row->operation == BCAST)
        MPI_Bcast(received, row->count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    else if (row->operation == REDUCE)
        MPI_Reduce(sent, received, row->count, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    else
        MPI_Allreduce(sent, received, row->count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void call_gangway(const struct row *row, const gw_view *send, const gw_view *recv)
{
    must(row->operation == BCAST ? gw_bcast(recv, 0, GW_COMM_WORLD, GW_STREAM_NONE)
         : row->operation == REDUCE
             ? gw_reduce(send, recv, GW_SUM, 0, GW_COMM_WORLD, GW_STREAM_NONE)
             : gw_allreduce(send, recv, GW_SUM, GW_COMM_WORLD, GW_STREAM_NONE));
}

/* Microseconds for each call of a batch, on the rank that ends last. */
static double time_batch(const struct row *row, bool through_gangway, int round)
{
    gw_view send, recv;
    unsigned seed = (unsigned)(round * ranks + rank) * 2654435761U;
    double *last = &received[row->count - 1];
    must(gw_view_dense(sent, GW_F64, 1, &(int64_t){row->count}, &send));
    must(gw_view_dense(received, GW_F64, 1, &(int64_t){row->count}, &recv));
    send.memory = recv.memory = GW_MEMORY_HOST;
    sent[row->count - 1] = 1;
    *last = row->operation == BCAST && rank == 0 ? ranks : 0;
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int call = 0; call < CALLS; call++) {
        work(row->arrival, call, &seed);
        if (through_gangway)
            call_gangway(row, &send, &recv);
        else
            call_mpi(row);
    }
    double each = (MPI_Wtime() - start) * 1e6 / CALLS;
    require(*last == ranks || (row->operation == REDUCE && rank > 0), "a result is wrong");
    MPI_Allreduce(MPI_IN_PLACE, &each, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return each;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(const struct row *row, int rounds)
{
    enum { PLAIN, GANGWAY, RATIO, SERIES };
    double series[SERIES][MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        for (int turn = round; turn < round + 2; turn++)
            series[turn % 2][round] = time_batch(row, turn % 2 == GANGWAY, round);
        series[RATIO][round] = series[GANGWAY][round] / series[PLAIN][round];
    }
    for (int i = 0; i < SERIES; i++)
        qsort(series[i], (size_t)rounds, sizeof **series, ascending);
    if (rank == 0)
        printf("%-10s %6d %-12s %8.1f %10.1f %6.2f  %.2f to %.2f\n",
               operation_names[row->operation], row->count * (int)sizeof *sent,
               arrival_names[row->arrival], series[PLAIN][rounds / 2], series[GANGWAY][rounds / 2],
               series[RATIO][rounds / 2], series[RATIO][rounds / 4], series[RATIO][3 * rounds / 4]);
}

int main(int argc, char **argv)
{
    static const int counts[] = {1, 128, MOST_ELEMENTS};
    MPI_Comm node;
    int on_node = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &on_node);
    MPI_Comm_free(&node);
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 15;
    require(rounds >= 1 && rounds <= MOST_ROUNDS, "ROUNDS must be from 1 to 1001");
    take_own_core();
    must(gw_init(NULL));
    time_batch(&(struct row){ALLREDUCE, TOGETHER, MOST_ELEMENTS}, true, 0); /* sets all up */
    if (rank == 0)
        printf("%d ranks, %d on the root's node; late is %.0f us\n"
               "call        bytes arrival        MPI us Gangway us  ratio  quartiles\n",
               ranks, on_node, LATE_SECONDS * 1e6);
    for (enum operation operation = 0; operation < OPERATIONS; operation++)
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            for (enum arrival arrival = 0; arrival < ARRIVALS; arrival++)
                measure(&(struct row){operation, arrival, counts[i]}, (int)rounds);
    MPI_Finalize();
    return 0;
}
