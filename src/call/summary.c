#include "call/summary.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void subject_take_plan(struct subject *subject, const struct call *call)
{
    const struct call_side *sides = call->sides;
    const struct message *first[SIDES] = {NULL};
    int32_t posted[SIDES] = {0};
    for (enum side side = SEND; side < SIDES; side++)
        for (int32_t i = 0; i < sides[side].message_count; i++)
            if ((sides[side].messages[i].awaited ||
                 sides[side].messages[i].request != mpi_library.facts.null_request) &&
                posted[side]++ == 0)
                first[side] = &sides[side].messages[i];
    for (enum side side = SEND; side < SIDES; side++)
        if (first[SEND] || first[RECV])
            subject_take_side(subject, side, first[side], posted[side]);
        else
            subject_take_side(subject, side, sides[side].messages, sides[side].message_count);
}

static PRINTF_LIKE(2, 3) void append(char text[SUMMARY_TEXT], const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, SUMMARY_TEXT - used, format, arguments);
    va_end(arguments);
}

static void append_messages(const struct subject *subject, enum side side, char text[SUMMARY_TEXT])
{
    int32_t count = subject->messages[side].count;
    struct pair address = subject->messages[side].address;
    if (count == 0)
        return;
    if (address.first == GW_ANY_SOURCE)
        append(text, ", from any rank");
    else
        append(text, ", %s rank %d", side == SEND ? "to" : "from", address.first);
    if (address.second == GW_ANY_TAG)
        append(text, " with any tag");
    else
        append(text, " with tag %d", address.second);
    if (count > 1)
        append(text, " and %d more", count - 1);
}

static void append_subject(const struct subject *subject, char text[SUMMARY_TEXT])
{
    const struct operation *operation = subject->operation;
    struct pair place = subject->place;
    int64_t block = subject->block;
    append(text, "%s as rank %d of %d", subject->name, place.first, place.second);
    if (!operation_is_collective(operation)) {
        append_messages(subject, RECV, text);
        append_messages(subject, SEND, text);
        return;
    }
    if (operation_has_root(operation))
        append(text, ", with root %d", subject->root);
    if (block > 0)
        append(text, ", of %" PRId64 " bytes", block);
}

void call_summarize(const struct call *call, char text[SUMMARY_TEXT])
{
    struct subject subject = {0};
    subject_take(&subject, call);
    *text = '\0';
    append_subject(&subject, text);
}

/* The thread may move on meanwhile. The text is then a mixture, but each pointer still holds. */
void watch_summarize(const struct watch *watch, int64_t milliseconds, char text[SUMMARY_TEXT])
{
    const char *name = watch->name;
    const char *subject = watch->call && watch->subject.operation ? watch->subject.name : NULL;
    int32_t peer = watch->peer;
    *text = '\0';
    if (name && !(subject && strcmp(name, subject) == 0))
        append(text, subject ? "%s for " : "%s", name);
    if (subject)
        append_subject(&watch->subject, text);
    append(text, " has been %s for %.1f s", watch->step, (double)milliseconds / 1000);
    if (peer != WATCH_NOBODY)
        append(text, "; it needs rank %d", peer);
}
