/*
 * Mailboxes under stress. Their two ends are threads here, so that the thread sanitizer sees both:
 * it reports any byte of a slot that the flags' own orderings don't protect, whatever the CPU.
 * GANGWAY_TEST_SEED decides the sizes, the steps and the pauses.
 */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "check.h"
#include "object/mailbox.h"

enum { PAIRS = 2, PLANS = 60, MOST_STEPS = 200, MOST_BYTES = 3000 };

/* What MPI carries while a plan is made. */
struct pair {
    pthread_barrier_t meeting;
    struct mailbox_address addresses[2];
    uint64_t seed;
};

struct end {
    struct pair *pair;
    int side;
    uint64_t chance;
    long wrong;
};

static uint64_t draw(uint64_t *state, uint64_t below)
{
    return (*state = hash_word(*state + 1)) % below;
}

static void dawdle(struct end *end)
{
    for (uint64_t yields = draw(&end->chance, 16) == 0 ? draw(&end->chance, 8) : 0; yields--;)
        sched_yield();
}

static char byte_of(uint64_t plan, int sender, uint64_t number, int64_t index)
{
    return (char)(plan + 101 * (uint64_t)sender + 7 * number + 13 * (uint64_t)index);
}

static bool is_spoilt(uint64_t plan, int sender, uint64_t number)
{
    return hash_pair(plan + (uint64_t)sender, number) % 32 == 0;
}

/* Slots are copied whole: the sanitizer keeps four accesses to a word, and so forgets single bytes.
 */
static void check_slot(struct end *end, struct mailbox *mailbox, uint64_t plan, uint64_t number)
{
    char message[MOST_BYTES];
    int64_t bytes = mailbox->ways[INWARD].bytes;
    memcpy(message, mailbox_slot(mailbox, INWARD, number), (size_t)bytes);
    for (int64_t i = 0; i < bytes; i++)
        end->wrong += message[i] != byte_of(plan, !end->side, number, i);
}

static void send_next(struct end *end, struct mailbox *mailbox, uint64_t plan, uint64_t number)
{
    char message[MOST_BYTES];
    int64_t bytes = mailbox->ways[OUTWARD].bytes;
    for (int64_t i = 0; i < bytes; i++)
        message[i] = byte_of(plan, end->side, number, i);
    memcpy(mailbox_slot(mailbox, OUTWARD, number), message, (size_t)bytes);
    dawdle(end);
    mailbox_fill(mailbox, number, is_spoilt(plan, end->side, number));
}

static void receive_next(struct end *end, struct mailbox *mailbox, uint64_t plan, uint64_t number)
{
    while (!mailbox_is_filled(mailbox, number))
        sched_yield();
    end->wrong += mailbox_is_spoilt(mailbox, number) != is_spoilt(plan, !end->side, number);
    dawdle(end);
    check_slot(end, mailbox, plan, number);
    mailbox_empty(mailbox, number);
    if (number > 2)
        mailbox_empty(mailbox, number - 2); /* as for a run whose end is noticed late */
}

static struct mailbox *make_plan(struct end *end, const int64_t bytes[2])
{
    struct mailbox *mailbox = NULL;
    struct pair *pair = end->pair;
    if (mailbox_create(0, &mailbox) != GW_OK)
        abort();
    mailbox->ways[OUTWARD] = (struct mailbox_way){bytes[end->side], .device = GW_DEVICE_AUTO};
    mailbox->ways[INWARD] = (struct mailbox_way){bytes[!end->side], .device = GW_DEVICE_AUTO};
    gw_status status = mailbox_export(mailbox, &pair->addresses[end->side]);
    pthread_barrier_wait(&pair->meeting);
    if (status != GW_OK || mailbox_connect(mailbox, &pair->addresses[!end->side]) != GW_OK)
        abort();
    pthread_barrier_wait(&pair->meeting);
    return mailbox;
}

/* The receiver of a one-way link may leave early, and its memory then go to another pair. */
static void run_plan(struct end *end, uint64_t plan)
{
    uint64_t shared = plan;
    int64_t bytes[2] = {1 + (int64_t)draw(&shared, MOST_BYTES), 1 + (int64_t)draw(&shared, 200)};
    uint64_t steps = draw(&shared, MOST_STEPS);
    if (draw(&shared, 2) == 0)
        bytes[draw(&shared, 2)] = 0;
    if (bytes[end->side] == 0 && draw(&shared, 3) == 0)
        steps /= 2;
    struct mailbox *mailbox = make_plan(end, bytes);
    for (uint64_t step = 0; step < steps; step++) {
        uint64_t sent = bytes[end->side] ? mailbox_number(mailbox, OUTWARD) : 0;
        if (sent)
            send_next(end, mailbox, plan, sent);
        if (bytes[!end->side])
            receive_next(end, mailbox, plan, mailbox_number(mailbox, INWARD));
        while (sent && !mailbox_has_room(mailbox, sent + 1))
            sched_yield();
    }
    mailbox_drop(mailbox);
}

static void *run_end(void *argument)
{
    struct end *end = argument;
    for (uint64_t plan = 0; plan < PLANS; plan++) {
        run_plan(end, hash_pair(end->pair->seed, plan));
        if (draw(&end->chance, 8) == 0)
            mailboxes_trim();
    }
    return NULL;
}

static void stress(void)
{
    const char *given = getenv("GANGWAY_TEST_SEED");
    uint64_t seed = given ? strtoull(given, NULL, 10) : 1;
    struct pair pairs[PAIRS];
    struct end ends[2 * PAIRS];
    pthread_t running[2 * PAIRS];
    check_step("GANGWAY_TEST_SEED=%" PRIu64, seed);
    for (int i = 0; i < PAIRS; i++) {
        pairs[i] = (struct pair){.seed = hash_pair(seed, (uint64_t)i)};
        pthread_barrier_init(&pairs[i].meeting, NULL, 2);
    }
    for (int i = 0; i < 2 * PAIRS; i++) {
        ends[i] = (struct end){&pairs[i / 2], i % 2, hash_pair(~seed, (uint64_t)i), 0};
        CHECK_EQ(pthread_create(&running[i], NULL, run_end, &ends[i]), 0);
    }
    for (int i = 0; i < 2 * PAIRS; i++) {
        pthread_join(running[i], NULL);
        CHECK_EQ(ends[i].wrong, 0);
    }
    for (int i = 0; i < PAIRS; i++)
        pthread_barrier_destroy(&pairs[i].meeting);
    mailboxes_trim();
}

static void every_message_arrives_whole(void)
{
    threads.shared = false;
    stress();
}

static void every_message_arrives_whole_beside_a_progress_thread(void)
{
    threads.shared = true;
    stress();
}

/* The receiver leaves with a message read but not given back, and the sender runs on over it. */
static void *leave_or_run_on(void *argument)
{
    struct end *end = argument;
    struct mailbox *mailbox = make_plan(end, (const int64_t[]){MOST_BYTES, 0});
    for (uint64_t number = 1; end->side == 0 && number <= 3; number++) {
        while (!mailbox_has_room(mailbox, number))
            sched_yield();
        send_next(end, mailbox, 0, number);
    }
    while (end->side == 1 && !mailbox_is_filled(mailbox, 1))
        sched_yield();
    if (end->side == 1)
        check_slot(end, mailbox, 0, 1);
    mailbox_drop(mailbox);
    return NULL;
}

static void receiver_has_finished_reading_when_it_leaves(void)
{
    struct pair pair = {0};
    struct end ends[] = {{&pair, 0, 0, 0}, {&pair, 1, 0, 0}};
    pthread_t sender;
    pthread_barrier_init(&pair.meeting, NULL, 2);
    if (pthread_create(&sender, NULL, leave_or_run_on, &ends[0]) != 0)
        abort();
    leave_or_run_on(&ends[1]);
    pthread_join(sender, NULL);
    CHECK_EQ(ends[1].wrong, 0);
    pthread_barrier_destroy(&pair.meeting);
    mailboxes_trim();
}

int main(int argc, char **argv)
{
    static const check_test tests[] = {TEST(every_message_arrives_whole),
                                       TEST(every_message_arrives_whole_beside_a_progress_thread),
                                       TEST(receiver_has_finished_reading_when_it_leaves)};
    return check_main(argc, argv, tests, LENGTH(tests));
}
