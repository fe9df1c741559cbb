/* Processes that all need one kernel, behind a runtime that counts their compilations. */
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/settings.h"
#include "check.h"
#include "device/claim.h"
#include "device/kernel.h"

/* The image is more than a socket holds. */
enum { RANKS = 6, IMAGE_BYTES = 1 << 20, ANOTHER_USER = 65534, FOR_EVER = 1000000 };

static struct shared {
    _Atomic int arrived, compilations, loaded, failed;
    _Atomic bool go_on, all_fail;
} * shared;

static char folder[PATH_MAX];
static pid_t ranks[RANKS];
static int rank_count;

#define AWAIT(condition)                                                                           \
    while (!(condition))                                                                           \
    poll(NULL, 0, 1)

static const char *compiler(void)
{
    return folder;
}

static gw_status describe(int32_t device, struct device_description *description)
{
    (void)device;
    *description = (struct device_description){.architecture = "gfx90a"};
    shared->arrived++;
    return GW_OK;
}

/* The first compilation lasts until the test lets it end. */
static gw_status compile(const char *text, const char *target, void **image, size_t *bytes)
{
    (void)text, (void)target;
    if (shared->compilations++ == 0)
        AWAIT(shared->go_on);
    if (shared->all_fail || !(*image = malloc(*bytes = IMAGE_BYTES)))
        return fail(GW_ERR_DEVICE, "the compiler is broken");
    for (int i = 0; i < IMAGE_BYTES; i++)
        ((unsigned char *)*image)[i] = (unsigned char)(i % 251);
    return GW_OK;
}

static gw_status load(const void *image, const char *name, void **function)
{
    (void)name;
    for (int i = 0; i < IMAGE_BYTES; i++)
        if (((const unsigned char *)image)[i] != i % 251)
            abort();
    *function = (void *)image;
    return GW_OK;
}

/* A rank stays until it is killed, as it would until the end of its job. */
static void start_ranks(int count)
{
    for (; count > 0; count--)
        if ((ranks[rank_count++] = fork()) == 0) {
            static struct kernel kernel = {.name = "kernel", .source = "source"};
            alarm(CHECK_HANG_SECONDS);
            if (kernel_require(&kernel, 0) == GW_OK)
                shared->loaded++;
            else if (strstr(status_message(), "the compiler is broken"))
                shared->failed++;
            pause();
        }
}

/* The first rank is compiling, and all but one of the others have come to need its kernel. */
static void begin_in(const char *parent)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s%s/%d-%s", parent, temporary ? temporary : "/tmp", getpid(),
             check_state.name);
    settings.cache_dir = folder;
    *shared = (struct shared){0};
    rank_count = 0;
    start_ranks(1);
    AWAIT(shared->compilations == 1);
    start_ranks(RANKS - 2);
    AWAIT(shared->arrived == RANKS - 1);
    poll(NULL, 0, 50);
}

#define UNWRITABLE "/dev/null"

/* Once `finishers` have their answer, the last rank comes. */
static void end_with(int finishers, int compilations)
{
    AWAIT(shared->loaded + shared->failed == finishers);
    start_ranks(1);
    AWAIT(shared->loaded + shared->failed == finishers + 1);
    CHECK_EQ(shared->failed, shared->all_fail ? finishers + 1 : 0);
    CHECK_EQ(shared->compilations, compilations);
    for (int i = 0; i < rank_count; i++)
        CHECK(kill(ranks[i], SIGKILL) == 0 && waitpid(ranks[i], NULL, 0) == ranks[i]);
}

static void one_rank_fills_a_cold_cache(void)
{
    begin_in("");
    shared->go_on = true;
    end_with(RANKS - 1, 1);
}

static void one_rank_compiles_without_a_cache(void)
{
    begin_in(UNWRITABLE);
    shared->go_on = true;
    end_with(RANKS - 1, 1);
}

static void one_rank_takes_over_from_a_dead_one(void)
{
    begin_in("");
    kill(ranks[0], SIGKILL);
    end_with(RANKS - 2, 2);
}

static void one_rank_takes_over_from_a_stopped_one(void)
{
    begin_in(UNWRITABLE);
    kill(ranks[0], SIGSTOP);
    end_with(RANKS - 2, 2);
}

static void stopped_waiter_does_not_keep_the_image_from_others(void)
{
    begin_in(UNWRITABLE);
    kill(ranks[1], SIGSTOP);
    shared->go_on = true;
    end_with(RANKS - 2, 1);
}

static void every_rank_gets_the_error_of_a_broken_compiler(void)
{
    begin_in("");
    shared->all_fail = true;
    shared->go_on = true;
    end_with(RANKS - 1, RANKS);
}

static int claim_own_name(int patience_ms, void **image)
{
    return claim_or_wait((uint64_t)getpid(), patience_ms, image, &(size_t){0});
}

static void wait_for_a_hung_compiler_ends(void)
{
    void *image = NULL;
    int claim = claim_own_name(FOR_EVER, &image);
    CHECK(claim != NO_CLAIM);
    CHECK(claim_own_name(50, &image) == NO_CLAIM && !image);
    claim_drop(claim);
}

static void users_neither_wait_for_each_other_nor_share(void)
{
    void *image = NULL;
    int claim = claim_own_name(FOR_EVER, &image);
    bool changed = geteuid() == 0 && seteuid(ANOTHER_USER) == 0;
    if (changed) {
        int other = claim_own_name(FOR_EVER, &image);
        CHECK(claim != NO_CLAIM && other != NO_CLAIM && !image);
        claim_drop(other);
        CHECK_EQ(seteuid(0), 0);
    }
    claim_drop(claim);
    if (!changed)
        SKIP("only root can be two users");
}

/* A socket belongs to whoever last listened on it. */
static void image_of_another_user_is_not_taken(void)
{
    void *image = NULL;
    if (geteuid() != 0 || seteuid(ANOTHER_USER) != 0 || seteuid(0) != 0)
        SKIP("only root can be two users");
    uint64_t name = (uint64_t)getpid() << 32;
    int claim = claim_or_wait(name, FOR_EVER, &image, &(size_t){0});
    CHECK(seteuid(ANOTHER_USER) == 0 && listen(claim, 1) == 0 && seteuid(0) == 0);
    claim_serve(claim, "image", sizeof "image", FOR_EVER);
    CHECK(claim_or_wait(name, FOR_EVER, &image, &(size_t){0}) == NO_CLAIM && !image);
}

static void serving_ends_when_nobody_asks(void)
{
    void *image = NULL;
    int claim = claim_own_name(FOR_EVER, &image);
    claim_serve(claim, "image", sizeof "image", 10);
    do {
        poll(NULL, 0, 50);
        free(image);
    } while ((claim = claim_own_name(FOR_EVER, &image)) == NO_CLAIM);
    CHECK(!image);
    claim_drop(claim);
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(one_rank_fills_a_cold_cache),
        TEST(one_rank_compiles_without_a_cache),
        TEST(one_rank_takes_over_from_a_dead_one),
        TEST(one_rank_takes_over_from_a_stopped_one),
        TEST(stopped_waiter_does_not_keep_the_image_from_others),
        TEST(every_rank_gets_the_error_of_a_broken_compiler),
        TEST(wait_for_a_hung_compiler_ends),
        TEST(users_neither_wait_for_each_other_nor_share),
        TEST(image_of_another_user_is_not_taken),
        TEST(serving_ends_when_nobody_asks),
    };
    static const struct runtime counting = {
        .describe = describe, .compiler = compiler, .compile = compile, .load = load};
    gpu = &counting;
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return shared == MAP_FAILED || check_main(argc, argv, tests, LENGTH(tests));
}
