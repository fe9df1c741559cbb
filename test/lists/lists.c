#include "lists.h"

#include "numbers.h"

const gw_indices *list_open(index_list *list, gw_memory memory, layout_kind layout, gw_type type,
                            const int64_t *values, int64_t count, int64_t origin)
{
    list->numbers = array_new(memory, layout_shape(layout, type, count));
    for (int64_t i = 0; i < count; i++)
        number_store(type, (double)(values[i] + origin), array_at(&list->numbers, i));
    array_upload(&list->numbers);
    list->indices = (gw_indices){sizeof list->indices, .origin = origin,
                                 .list = &list->numbers.view, .stream = READY};
    return &list->indices;
}

void list_close(index_list *list)
{
    memset(list->numbers.image, 0x55, (size_t)list->numbers.bytes);
    array_upload(&list->numbers);
    array_free(&list->numbers);
}

gw_status make_plan(int64_t count, const gw_link *links, gw_op op, gw_request *plan)
{
    return op ? gw_combine_init(count, links, sizeof *links, op, GW_ANY_TAG, WORLD, plan)
              : gw_exchange_init(count, links, sizeof *links, GW_ANY_TAG, WORLD, plan);
}

call_mode next_mode(call_mode mode)
{
    return mode == BLOCKING ? PERSISTENT : mode == PERSISTENT ? PERSISTENT_ENQUEUED : MODES;
}

void run_in_mode(gw_request plan, call_mode mode, gw_stream stream)
{
    driver d = new_driver(mode, stream);
    d.persistent = plan;
    if (mode == BLOCKING) {
        MUST(gw_run(plan, stream, NULL));
    } else {
        MUST(driver_run(&d));
        MUST(driver_wait(&d));
    }
}
