#include "layout/pack.h"

bool pieces_next(const struct pieces *pieces, bool on_gpu, int32_t *cursor, struct piece *piece)
{
    piece->bytes = 0;
    for (; *cursor < pieces->count; ++*cursor) {
        const struct piece *next = &pieces->items[*cursor];
        int64_t bytes = MIN(next->bytes, pieces->bytes - next->at);
        if (bytes <= 0 || memory_on_gpu(next->layout->memory) != on_gpu)
            continue;
        if (piece->bytes == 0)
            *piece = (struct piece){next->layout, next->first, bytes, next->at};
        else if (next->layout == piece->layout && next->first == piece->first + piece->bytes &&
                 next->at == piece->at + piece->bytes)
            piece->bytes += bytes;
        else
            break;
    }
    return piece->bytes > 0;
}

char *pieces_lie_as_on_wire(const struct pieces *pieces, bool after_gap)
{
    const struct piece *head = NULL;
    for (int32_t i = 0; i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        if (piece->bytes == 0)
            continue;
        head = head ? head : piece;
        /* One copy or message must not run from one allocation into the next. */
        if (piece->layout->axes > 0 || piece->layout->base != head->layout->base ||
            piece->layout->origin + piece->first !=
                head->layout->origin + head->first + (piece->at - head->at))
            return NULL;
    }
    if (!head)
        return NULL;
    char *start = head->layout->origin + head->first;
    return head->at <= (after_gap ? start - head->layout->base : 0) ? start - head->at : NULL;
}
