#include "modes.h"

#include "world.h"

const char *mode_name(call_mode mode)
{
    static const char *const names[MODES] = {"blocking", "nonblocking", "persistent", "enqueued",
                                             "persistent-enqueued"};
    return names[mode];
}

bool mode_returns_at_once(call_mode mode)
{
    return mode_is_enqueued(mode) ? strcmp(query("enqueue.blocks"), "no") == 0 : mode != BLOCKING;
}

driver new_driver(call_mode mode, gw_stream stream)
{
    return (driver){.mode = mode, .stream = stream, .envelope.size = sizeof(gw_envelope)};
}

gw_request *driver_output(driver *d)
{
    return d->without_request ? NULL : &d->request;
}

gw_status driver_run(driver *d)
{
    return d->mode == PERSISTENT ? gw_start(d->persistent, d->stream)
                                 : gw_enqueue(d->persistent, d->stream, driver_output(d));
}

gw_status driver_run_if(driver *d, gw_status made)
{
    return made == GW_OK ? driver_run(d) : made;
}

gw_status driver_wait(driver *d)
{
    if (d->mode == BLOCKING)
        return GW_OK;
    if (mode_is_enqueued(d->mode) && d->without_request)
        return gw_stream_synchronize(d->stream);
    return gw_wait(d->mode == PERSISTENT ? &d->persistent : &d->request, &d->envelope);
}

void driver_release(driver *d)
{
    MUST(gw_release(d->request));
    MUST(gw_release(d->persistent));
    d->request = d->persistent = GW_NULL;
}
