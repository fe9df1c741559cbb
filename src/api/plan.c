/* Entry points that make plans. */
#include "api/api.h"
#include "api/drive.h"
#include "plan/exchange.h"
#include "plan/halo.h"
#include "plan/redistribute.h"

gw_status gw_exchange_init(int64_t count, const gw_link *links, int64_t link_size, int32_t tag,
                           gw_comm comm, gw_request *plan)
{
    struct links given = {links, count, link_size, .tag = tag};
    return RESULT(drive_plan(comm,
                             &(struct planner){__func__, exchange_describe, .is_collective = false},
                             &given, plan));
}

gw_status gw_combine_init(int64_t count, const gw_link *links, int64_t link_size, gw_op op,
                          int32_t tag, gw_comm comm, gw_request *plan)
{
    struct links given = {links, count, link_size, tag, .combines = true, .op = op};
    return RESULT(drive_plan(comm,
                             &(struct planner){__func__, exchange_describe, .is_collective = false},
                             &given, plan));
}

gw_status gw_halo_init(int64_t count, const gw_field *fields, int64_t field_size, int32_t flags,
                       int32_t tag, gw_comm cart, gw_request *plan)
{
    struct fields given = {fields, count, field_size, flags, .tag = tag};
    return RESULT(drive_plan(
        cart, &(struct planner){__func__, halo_describe, .is_collective = true}, &given, plan));
}

gw_status gw_redistribute_init(int64_t count, const gw_box *have, const gw_box *want,
                               int64_t box_size, int32_t period_axes, const int64_t *period,
                               int32_t flags, int32_t tag, gw_comm comm, gw_request *plan)
{
    struct boxes given = {{have, want}, count, box_size, period, period_axes, flags, tag};
    return RESULT(
        drive_plan(comm, &(struct planner){__func__, redistribute_describe, .is_collective = true},
                   &given, plan));
}
