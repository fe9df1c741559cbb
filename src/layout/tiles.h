/* Copying on the host in tiles, so that both ends use the whole of each cache line. */
#ifndef GW_LAYOUT_TILES_H
#define GW_LAYOUT_TILES_H

#include "layout/box.h"

/* Two axes of a box: `to` is densest along `out`, and `from` along `in`. */
struct plane {
    char *to;
    const char *from;
    int64_t run;
    struct box_axis out, in;
    bool streams; /* whole lines may be written past the caches, which the caller fences */
    int64_t next; /* from `from` to where the next plane probably starts, or 0 */
};

/* tiles_body.h, under each instruction set's flags. */
void tiles_portable(const struct plane *plane);
void tiles_avx2(const struct plane *plane);

/* Copy a box if its ends are densest along different axes. Otherwise return false. */
bool tiles_copy(struct box *box);

/* Halve a box until its parts have at most `bytes` and are compact at both ends, and visit them. */
void tiles_visit(struct box *box, int64_t bytes, void (*visit)(const struct box *, const void *),
                 const void *context);

#endif
