/* Every kernel source that the library embeds. */
#ifndef TEST_SOURCES_H
#define TEST_SOURCES_H

static const char *const sources[] = {
    (const char[]){
#include "pack_source.inc"
    },
    (const char[]){
#include "fold_source.inc"
    },
    (const char[]){
#include "scatter_source.inc"
    },
    (const char[]){
#include "heap_source.inc"
    },
};

#endif
