/* Closures made by threads that share no lock, as a caller and the progress thread may be. */
#include <pthread.h>

#include "check.h"
#include "reduce/closure.h"

enum { THREADS = 4, ROUNDS = 200 };

struct worker {
    pthread_t thread;
    int64_t total;
};

static void add_count(void *in, void *inout, int64_t count, void *data)
{
    (void)in, (void)inout;
    *(int64_t *)data += count;
}

static void *make_call_and_free(void *total)
{
    for (int count = 1; count <= ROUNDS; count++) {
        struct closure *closure = NULL;
        mpi_function *function = NULL;
        if (closure_create(add_count, total, &closure, &function) != GW_OK)
            break;
        function(NULL, NULL, &count, NULL);
        closure_free(closure);
    }
    return NULL;
}

/* These must be the process's first closures: libffi sets itself up in making one. */
static void threads_make_the_first_closures_at_once(void)
{
    struct worker workers[THREADS] = {0};
    for (struct worker *w = workers; w < workers + THREADS; w++)
        CHECK_EQ(pthread_create(&w->thread, NULL, make_call_and_free, &w->total), 0);
    for (struct worker *w = workers; w < workers + THREADS; w++) {
        CHECK_EQ(pthread_join(w->thread, NULL), 0);
        CHECK_EQ(w->total, ROUNDS * (ROUNDS + 1) / 2);
    }
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {TEST(threads_make_the_first_closures_at_once)};
    return check_main(argc, argv, tests, LENGTH(tests));
}
