/* The only file that is compiled once for each version of HIP. */
#include "hipsim.h"

int hipsim_version(void)
{
    return HIP_MAJOR;
}
