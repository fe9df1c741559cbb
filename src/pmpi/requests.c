#include "pmpi/requests.h"

#include <pthread.h>
#include <stdlib.h>

#define FIRST_BITS 8

_Atomic size_t requests_known, requests_orphaned;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct record *first_table[1 << FIRST_BITS];
static struct record **table = first_table;
static int bits = FIRST_BITS;

/* In the order of freeing, in which they mostly complete. */
static struct orphans {
    struct record *first, **end;
    _Atomic size_t count;
} unpacking = {.end = &unpacking.first}, others = {.end = &others.first};

static struct record **chain_of(MPI_Request request)
{
    return &table[(uint64_t)(uintptr_t)request * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits)];
}

static void push(struct record *record)
{
    struct record **chain = chain_of(record->request);
    record->next = *chain;
    *chain = record;
}

/* Without memory the chains only get longer. */
static void grow(void)
{
    struct record **old = table;
    size_t size = (size_t)1 << bits;
    struct record **larger = calloc(2 * size, sizeof(struct record *));
    if (!larger)
        return;
    table = larger;
    bits++;
    for (size_t i = 0; i < size; i++)
        for (struct record *record = old[i], *next; record; record = next) {
            next = record->next;
            push(record);
        }
    if (old != first_table)
        free(old);
}

static void insert(struct record *record)
{
    if (++requests_known >> bits)
        grow();
    push(record);
}

int request_adopt(MPI_Request request, struct pending *pending)
{
    MPI_Status status;
    int done = 0;
    int code = MPI_SUCCESS;
    /*
     * What is complete at once may share its handle with every other such request, and a wait then
     * finds any of their records. That matters only to one that unpacks. Others must not be asked
     * about: MPICH 4.2 would free its copy of a reduction's device memory twice.
     */
    if (!pending->persistent && !pending->asks_status && pending->bytes > 0)
        NATIVE(Request_get_status)(request, &done, &status);
    struct record *record = done ? NULL : arena_take(&pending->arena, 1, sizeof *record);
    if (!done && !record) /* MPI has the wires, so they can't be released */
        return layer_error(MPI_ERR_NO_MEM, "%s: out of memory", pending->name);
    if (done) {
        code = pending_end(pending, &status);
        pending_release(pending);
        return code;
    }
    *record = (struct record){NULL, request, !pending->persistent, *pending};
    pthread_mutex_lock(&lock);
    insert(record);
    pthread_mutex_unlock(&lock);
    return MPI_SUCCESS;
}

bool requests_take(int count, const MPI_Request *requests, struct record **records)
{
    size_t found = 0;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < count; i++) {
        struct record **link = chain_of(requests[i]);
        while (*link && (*link)->request != requests[i])
            link = &(*link)->next;
        if ((records[i] = *link)) {
            *link = records[i]->next;
            found++;
        }
    }
    requests_known -= found;
    pthread_mutex_unlock(&lock);
    return found > 0;
}

void requests_return(int count, const MPI_Request *requests, struct record **records)
{
    for (int i = 0; i < count; i++)
        if (records[i] && requests[i] == MPI_REQUEST_NULL) {
            pending_release(&records[i]->pending);
            records[i] = NULL;
        }
    pthread_mutex_lock(&lock);
    for (int i = 0; i < count; i++)
        if (records[i])
            insert(records[i]);
    pthread_mutex_unlock(&lock);
}

int request_end(struct record *record, const MPI_Status *status)
{
    bool was_active = record->active;
    record->active = false;
    return was_active ? pending_end(&record->pending, status) : MPI_SUCCESS;
}

void request_orphan(struct record *record)
{
    struct orphans *list = record->pending.bytes > 0 ? &unpacking : &others;
    record->next = NULL;
    pthread_mutex_lock(&lock);
    *list->end = record;
    list->end = &record->next;
    list->count++;
    requests_orphaned++;
    pthread_mutex_unlock(&lock);
}

/* Whether it is gone. MPI makes an error of a freed request fatal, and so does the layer. */
static bool test_orphan(struct record *record, bool for_the_last_time)
{
    MPI_Status status;
    int done = 0;
    int code = NATIVE(Test)(&record->request, &done, &status);
    done |= code != MPI_SUCCESS;
    if (done && request_end(record, code == MPI_SUCCESS ? &status : NULL) != MPI_SUCCESS)
        NATIVE(Abort)(MPI_COMM_WORLD, 1);
    if ((done || for_the_last_time) && record->request != MPI_REQUEST_NULL)
        NATIVE(Request_free)(&record->request);
    /* One that MPI_Finalize is left to deal with keeps its wires. */
    if (done)
        pending_release(&record->pending);
    return done || for_the_last_time;
}

/* It stops after `patience` that are not complete. Those go to the back. */
static void test_orphans(struct orphans *list, size_t patience, bool for_the_last_time)
{
    for (size_t left = list->count; left > 0 && patience > 0; left--) {
        pthread_mutex_lock(&lock);
        struct record *record = list->first;
        if (record && !(list->first = record->next))
            list->end = &list->first;
        list->count -= record != NULL;
        requests_orphaned -= record != NULL;
        pthread_mutex_unlock(&lock);
        if (record && !test_orphan(record, for_the_last_time)) {
            request_orphan(record);
            patience--;
        }
    }
}

/* Any receive may be the one that the program counts on. A send only holds memory meanwhile. */
void requests_test_orphans(bool for_the_last_time)
{
    test_orphans(&unpacking, SIZE_MAX, for_the_last_time);
    test_orphans(&others, for_the_last_time ? SIZE_MAX : 16, for_the_last_time);
}

void requests_forget_comm(MPI_Comm comm)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < (size_t)1 << bits; i++)
        for (struct record *record = table[i]; record; record = record->next)
            if (record->pending.comm == comm)
                record->pending.comm = MPI_COMM_WORLD;
    pthread_mutex_unlock(&lock);
}
