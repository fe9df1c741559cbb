/* The only file that is compiled once for each version of HIP, and for CUDA. */
#include "hipsim.h"

int hipsim_version(void)
{
    return HIP_MAJOR;
}

int hipsim_is_cuda(void)
{
#ifdef AS_CUDA
    return 1;
#else
    return 0;
#endif
}
