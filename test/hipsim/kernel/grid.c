/*
 * Blocks run one after another. Their threads run last to first and first to last by turns, because
 * either order alone hides some missing barriers. One fiber runs thread after thread as plain
 * calls, and another starts only when a thread has to pause: at a barrier, or because it spins.
 */
#undef _FORTIFY_SOURCE /* which forbids a jump to another stack */
#include "kernel/grid.h"

#include <sched.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>

enum { STACK_BYTES = 256 << 10, GUARD_BYTES = 64 << 10, SPINS_PER_TURN = 16, EAGER_ROUNDS = 64 };

enum state { IDLE, RUNNABLE, AT_BARRIER };

/* Only the start needs a context. Jumps, unlike swapcontext, make no system call. */
struct fiber {
    ucontext_t context;
    jmp_buf place;
    bool started;
    enum state state;
    struct hipsim_xyz thread;
};

static _Thread_local struct {
    const struct launch *launch;
    const char *arguments;
    bool more_threads; /* whether `next` has yet to start */
    struct hipsim_xyz next;
    unsigned spins;

    jmp_buf scheduler;
    struct fiber *fibers[HIPSIM_MAX_THREADS], *current;
    unsigned fibers_used;
} lane;

__thread struct hipsim_position hipsim_here;

static void pause_as(enum state state)
{
    struct fiber *fiber = lane.current;
    fiber->state = state;
    fiber->thread = hipsim_here.thread;
    if (_setjmp(fiber->place) == 0)
        _longjmp(lane.scheduler, 1);
    hipsim_here.thread = lane.current->thread;
}

void hipsim_barrier(void)
{
    pause_as(AT_BARRIER);
}

void hipsim_relax(void)
{
    if (++lane.spins >= SPINS_PER_TURN)
        pause_as(RUNNABLE);
}

/* Step to the next index, and return false if there is none. */
static bool step_up(struct hipsim_xyz *index, struct hipsim_xyz size)
{
    if (++index->x < size.x)
        return true;
    index->x = 0;
    if (++index->y < size.y)
        return true;
    index->y = 0;
    return ++index->z < size.z;
}

static struct hipsim_xyz mirrored(struct hipsim_xyz index, struct hipsim_xyz size)
{
    return (struct hipsim_xyz){size.x - 1 - index.x, size.y - 1 - index.y, size.z - 1 - index.z};
}

static void begin_block(void)
{
    lane.next = (struct hipsim_xyz){0, 0, 0};
    lane.more_threads = true;
}

static bool next_block(void)
{
    if (hipsim_here.block.z == lane.launch->grid.z ||
        !step_up(&hipsim_here.block, lane.launch->grid))
        return false;
    begin_block();
    return true;
}

static void fiber_main(void)
{
    for (;;) {
        /* A fiber on its own goes on to the next block without troubling the scheduler. */
        while (lane.more_threads || (lane.fibers_used == 1 && next_block())) {
            hipsim_here.thread =
                hipsim_here.block.x % 2 ? lane.next : mirrored(lane.next, lane.launch->block);
            lane.more_threads = step_up(&lane.next, lane.launch->block);
            lane.spins = 0;
            lane.launch->run_thread(lane.arguments);
        }
        pause_as(IDLE);
    }
}

static struct fiber *new_fiber(void)
{
    struct fiber *fiber = calloc(1, sizeof *fiber);
    char *stack = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (!fiber || stack == MAP_FAILED || mprotect(stack, GUARD_BYTES, PROT_NONE) != 0 ||
        getcontext(&fiber->context) != 0)
        helper_fail("make a stack for a kernel's thread");
    fiber->context.uc_stack = (stack_t){.ss_sp = stack + GUARD_BYTES, .ss_size = STACK_BYTES};
    makecontext(&fiber->context, fiber_main, 0);
    return fiber;
}

static void resume(struct fiber *fiber)
{
    lane.current = fiber;
    lane.spins = 0;
    if (_setjmp(lane.scheduler) != 0)
        return;
    if (fiber->started)
        _longjmp(fiber->place, 1);
    fiber->started = true;
    setcontext(&fiber->context);
}

static unsigned count_fibers(enum state state)
{
    unsigned count = 0;
    for (unsigned i = 0; i < lane.fibers_used; i++)
        count += lane.fibers[i]->state == state;
    return count;
}

/* Leave the core to whatever the spinning threads are waiting for. */
static void back_off(unsigned rounds)
{
    if (rounds < EAGER_ROUNDS)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
}

/* Run until every thread that has begun has ended. */
static void run_block(void)
{
    lane.fibers_used = 0;
    for (unsigned rounds = 0;;) {
        while (lane.more_threads) {
            struct fiber **fiber = &lane.fibers[lane.fibers_used++];
            if (!*fiber)
                *fiber = new_fiber();
            resume(*fiber);
        }
        enum state to_resume = count_fibers(RUNNABLE) > 0 ? RUNNABLE : AT_BARRIER;
        if (to_resume == RUNNABLE)
            back_off(rounds++);
        else if (count_fibers(AT_BARRIER) == 0)
            return;
        for (unsigned i = 0; i < lane.fibers_used; i++)
            if (lane.fibers[i]->state == to_resume)
                resume(lane.fibers[i]);
    }
}

void grid_run(const struct launch *launch, const char *arguments)
{
    lane.launch = launch;
    lane.arguments = arguments;
    hipsim_here = (struct hipsim_position){.block_size = launch->block, .grid_size = launch->grid};
    begin_block();
    do
        run_block();
    while (next_block());
}
