/* Layouts whose runs are listed one by one, and a walk that gives any piece in that form. */
#ifndef GW_LAYOUT_LIST_H
#define GW_LAYOUT_LIST_H

#include "layout/walk.h"

/* Runs of one length. A place is in bytes from the layout's origin, so rebinding changes none. */
struct run_list {
    int64_t run, count;
    const int64_t *places;
    const int64_t *on_device; /* a copy, if the pack kernel is to read them */
    uint64_t bits;            /* that are set in any place, or in `run` */
    int64_t low, high;        /* every byte lies in [low, high) */
};

/* Fill in what follows from a list's runs and places. */
void list_measure(struct run_list *list);

/* The bytes that a layout puts on the wire. */
static inline int64_t list_or_layout_bytes(const struct layout *layout)
{
    return layout->list ? layout->list->run * layout->list->count : layout->bytes;
}

/* Runs that follow each other on the wire from `at`. */
struct batch {
    char *origin;
    const int64_t *places;
    int64_t width, runs, at;
};

struct batches {
    struct piece rest; /* of a listed piece */
    struct walk walk;  /* through any other, with the rest of its row and room for the places */
    struct row row;
    int64_t places[128];
};

void batches_start(struct batches *batches, const struct piece *piece);
bool batches_next(struct batches *batches, struct batch *batch);

/* The same for what is left of a piece that is known to be listed. */
bool list_next(struct piece *rest, struct batch *batch);

/* What pack_host does with such a piece. */
void list_pack_host(const struct piece *piece, char *wire, enum direction direction);

#endif
