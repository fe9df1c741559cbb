#include "mpi/judge.h"

#include "base/library.h"
#include "mpi/library.h"
#include "mpi/ucx.h"
#include "mpi/ucx_abi.h"

#include <dlfcn.h>

void judge_rule(struct judgement *judgement, unsigned classes, unsigned kinds, bool takes,
                const char *reason)
{
    for (int class = 0; class < CALL_CLASSES; class ++)
        for (int kind = 0; kind < MEMORY_KINDS; kind++) {
            struct verdict *cell = &judgement->table[class][kind];
            if (classes >> class & kinds >> kind & 1 && (takes || cell->takes || !cell->reason))
                *cell = (struct verdict){takes, reason};
        }
}

bool judge_ask(const char *query)
{
    int (*ask)(void) = NULL;
    *(void **)&ask = dlsym(mpi_library.handle, query);
    return ask && ask();
}

/* UCX never lists ROCm's managed memory: it takes that for host memory, which the CPU can touch. */
bool judge_ucx(struct judgement *judgement, enum vendor vendor)
{
    bool amd = vendor == VENDOR_AMD;
    uint64_t types = ucx_facts()->memory_types;
    if (!amd && !(types & ONLY(UCX_MEMORY_CUDA_MANAGED)) && types & ONLY(UCX_MEMORY_CUDA))
        judge_rule(judgement, EVERY_CLASS, ONLY(GW_MEMORY_MANAGED), false,
                   "this UCX has no managed memory");
    if (types & ONLY(amd ? UCX_MEMORY_ROCM : UCX_MEMORY_CUDA))
        return true;
    judge_rule(
        judgement, EVERY_CLASS, EVERY_KIND, false,
        library_loaded(amd ? "libuct_rocm" : "libuct_cuda")
            ? ON_PLATFORM("UCX's ", " transports are not in use; see UCX_TLS and MPI_UCX_TLS")
            : ON_PLATFORM("this UCX was built without ", ""));
    return false;
}
