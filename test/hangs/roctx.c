/* A stand-in for ROCTx that keeps a record, such as "+gw_isend -gw_isend ". */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { NAMES = 64 };

char roctx_record[4096];
static char names[NAMES][32];

static void note(char sign, uint64_t range)
{
    size_t used = strlen(roctx_record);
    (void)snprintf(roctx_record + used, sizeof roctx_record - used, "%c%s ", sign,
                   names[range % NAMES]);
}

uint64_t roctxRangeStartA(const char *message)
{
    static uint64_t ranges;
    (void)snprintf(names[ranges % NAMES], sizeof names[0], "%s", message);
    note('+', ranges);
    return ranges++;
}

void roctxRangeStop(uint64_t range)
{
    note('-', range);
}
