/* The arguments of the heap's kernels. Compiled as C and as HIP. */
#ifndef GW_HEAP_JOBS_H
#define GW_HEAP_JOBS_H

#define COPY_THREADS 256
#define TURN_COPIES  3

/*
 * One copy for each r below `count` but `skip`, of `bytes` to `to + r * to_step`. It comes from
 * `from_at + r * from_step` bytes past `peers[r]`, or without that table past `from`. As if they
 * lay end to end, the copies stop after `total` bytes.
 */
struct copy_job {
    char *to;
    const char *from;
    char *const *peers;
    long long to_step, from_at, from_step, bytes, total;
    int count, skip;
};

struct copy_jobs {
    struct copy_job items[TURN_COPIES];
};

/* Done in this order, after a fence. */
enum word_action {
    WORD_SET = 1 << 0,
    WORD_ADD = 1 << 1,
    WORD_POST_KEY = 1 << 2,
    WORD_ARRIVE = 1 << 3, /* add 1 to the word on every rank */
    WORD_WAIT = 1 << 4,
    WORD_COMPARE_KEYS = 1 << 5
};

struct word_job {
    unsigned long *word;
    unsigned long value;
    long key[HEAP_KEY_WORDS]; /* it agrees with none if the first word is negative */
    int actions, rank;
};

/* Set one word in host memory, and wait until another is `at_least` something. */
struct flag_step {
    unsigned long *set, to;
    unsigned long *await, at_least;
    char *unless;          /* if given, the wait also ends once this is not 0 */
    unsigned long *spoilt; /* if given, and it is `at_least` after the wait, the step has failed */
};

/* As many as fit in a kernel's arguments. */
#define FLAG_STEPS 64

/* All words are set before any is awaited. `*limit` then becomes `whole`, or 0 if a step failed. */
struct flag_job {
    long *limit, whole;
    int count;
    struct flag_step steps[FLAG_STEPS];
};

#endif
