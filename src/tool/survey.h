/* The facts about the hardware, the software and the job that every report starts with. */
#ifndef GW_TOOL_SURVEY_H
#define GW_TOOL_SURVEY_H

#include "tool/json_write.h"
#include "tool/session.h"

enum { MOST_FACTS = 32 };

struct facts {
    int count;
    struct fact {
        char *key;
        char *value; /* null if it can't be known */
    } items[MOST_FACTS];
};

/* Where a rank runs. */
struct place {
    int32_t node;   /* the first rank that shares its memory */
    int32_t device; /* or -1 */
    int32_t visible_devices;
    char host[68];
    char address[32];
    char name[80];
};

struct survey {
    struct facts facts, settings; /* as this rank sees them */
    struct place *places;         /* of every rank */
    int32_t nodes, ranks_with_gpu;
    bool simulated;
    gw_status device_status; /* why this rank has no GPU */
    char device_failure[FACT_TEXT];
};

extern struct survey survey;

/* Collective, after session_open. */
void survey_take(void);

/* A fact by its key, or "" if it is not known. */
const char *survey_fact(const char *key);

/* A few lines for the top of a report. */
void survey_print_summary(void);

void survey_write(struct json_writer *json);

#endif
