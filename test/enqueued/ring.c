#include "ring.h"

enum { COUNT = 300 };

const char *protocol;

bool with_protocol(int index)
{
    protocol = index == 0 ? "heap" : "rccl";
    check_step("%s", protocol);
    return index < 2;
}

gw_protocol protocol_number(void)
{
    return strcmp(protocol, "heap") == 0 ? GW_PROTOCOL_HEAP : GW_PROTOCOL_RCCL;
}

gw_comm asking(void)
{
    static gw_comm comms[GW_PROTOCOL_MPI];
    gw_comm *comm = &comms[protocol_number()];
    if (*comm == GW_NULL)
        *comm = comm_with(protocol_number());
    return *comm;
}

ring ring_new(gw_comm comm, enum shape shape, gw_memory memory, int32_t tag)
{
    ring r = {.shape = shape};
    gw_link links[NEIGHBOURS];
    for (int n = 0; n < NEIGHBOURS; n++) {
        int32_t peer = world_rank + (n == ABOVE ? 1 : -1);
        bool is_beyond = peer < 0 || peer == world_size;
        r.peers[n] =
            is_beyond && shape != BOTH_WAYS ? GW_PROC_NULL : (peer + world_size) % world_size;
        r.send[n] = numbers_in(memory, shape == UPWARDS ? CONTIGUOUS : STEPPED, COUNT, 0);
        r.recv[n] = numbers_in(memory, shape == UPWARDS ? CONTIGUOUS : BLOCK, COUNT, 0);
        links[n] = (gw_link){sizeof(gw_link),
                             r.peers[n],
                             shape == UPWARDS && n == BELOW ? NULL : &r.send[n].view,
                             shape == UPWARDS && n == ABOVE ? NULL : &r.recv[n].view,
                             .send_tag = n,
                             .recv_tag = !n};
    }
    MUST(gw_exchange_init(NEIGHBOURS, links, sizeof *links, tag, comm, &r.plan));
    return r;
}

int32_t ring_number(int32_t sender, int neighbour, int step)
{
    return ((step * MAX_RANKS + sender) * NEIGHBOURS + neighbour) * COUNT;
}

void ring_fill(ring *r, gw_stream stream)
{
    r->step++;
    for (int n = 0; n < NEIGHBOURS; n++) {
        write_numbers(&r->send[n], 0, COUNT, ring_number(world_rank, n, r->step));
        if (stream == READY)
            array_upload(&r->send[n]);
        else
            array_upload_on(&r->send[n], stream);
    }
}

void ring_check(ring *r)
{
    for (int n = 0; n < NEIGHBOURS; n++) {
        bool receives = r->peers[n] != GW_PROC_NULL && !(r->shape == UPWARDS && n == ABOVE);
        CHECK_HOLDS(&r->recv[n], receives ? ring_number(r->peers[n], !n, r->step) : 0);
    }
}

bool ring_step(ring *r, call_mode mode, gw_stream stream)
{
    gw_request request = r->plan;
    ring_fill(r, stream);
    MUST(mode == BLOCKING     ? gw_run(r->plan, stream, NULL)
         : mode == PERSISTENT ? gw_start(r->plan, stream)
                              : gw_enqueue(r->plan, stream, &request));
    bool used = strcmp(query("protocol"), protocol) == 0;
    if (mode != BLOCKING)
        MUST(gw_wait(&request, NULL));
    ring_check(r);
    return used;
}

void ring_free(ring *r)
{
    MUST(gw_release(r->plan));
    for (int n = 0; n < NEIGHBOURS; n++) {
        array_free(&r->send[n]);
        array_free(&r->recv[n]);
    }
}
