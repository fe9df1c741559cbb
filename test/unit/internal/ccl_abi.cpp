/* src/device/ccl_abi.h against RCCL's header, or with -DWITH_NCCL against NCCL's. */
#ifdef WITH_NCCL
#include <nccl.h>
#else
#define __HIP_PLATFORM_AMD__
#include <rccl/rccl.h>
#endif

#include "device/ccl_abi.h"
#include "signatures.hpp"

template <> constexpr bool same_struct<nccl_id, ncclUniqueId> = true;

namespace
{

void functions_have_the_real_signatures()
{
    NCCL_FUNCTIONS(COMPARE)
    NCCL_OPTIONAL_FUNCTIONS(COMPARE)
}

void constants_have_the_real_values()
{
    CHECK_EQ(NCCL_OLDEST, NCCL_VERSION(2, 10, 3));
    CHECK_EQ(NCCL_MAJOR * NCCL_VERSION_MAJOR_UNIT + NCCL_MINOR * NCCL_VERSION_MINOR_UNIT +
                 NCCL_PATCH,
             NCCL_VERSION_CODE);
    CHECK_EQ(NCCL_OK, ncclSuccess);

    CHECK_EQ(NCCL_SUM, ncclSum);
    CHECK_EQ(NCCL_PROD, ncclProd);
    CHECK_EQ(NCCL_MAX, ncclMax);
    CHECK_EQ(NCCL_MIN, ncclMin);

    CHECK_EQ(NCCL_I8, ncclInt8);
    CHECK_EQ(NCCL_U8, ncclUint8);
    CHECK_EQ(NCCL_I32, ncclInt32);
    CHECK_EQ(NCCL_U32, ncclUint32);
    CHECK_EQ(NCCL_I64, ncclInt64);
    CHECK_EQ(NCCL_U64, ncclUint64);
    CHECK_EQ(NCCL_F16, ncclFloat16);
    CHECK_EQ(NCCL_F32, ncclFloat32);
    CHECK_EQ(NCCL_F64, ncclFloat64);
    CHECK_EQ(NCCL_BF16, ncclBfloat16);
}

} // namespace

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(constants_have_the_real_values),
        TEST(functions_have_the_real_signatures),
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
