// The kernels that the simulator's tests compile through its hiprtc.

struct Scale {
    char tag;
    double factor;
    int *target;
};

template <class T> __device__ __forceinline__ T place()
{
    T block = blockIdx.y * gridDim.x + blockIdx.x;
    return (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

#define KERNEL extern "C" __global__ void

KERNEL __launch_bounds__(BOUND, 1) scale(char offset, Scale how)
{
    how.target[place<int>()] = int(place<int>() * how.factor) + offset + how.tag;
}

KERNEL add_one(int *__restrict__ target)
{
    target[place<int>()]++;
}

KERNEL follow(int *const *table)
{
    *table[threadIdx.x] = 10 + threadIdx.x;
}

KERNEL sum_places(int *total)
{
    __shared__ int parts[64];
    parts[threadIdx.x] = place<int>();
    for (unsigned half = 32; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            parts[threadIdx.x] += parts[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(total, parts[0]);
}

// Thread 1, which runs first, waits for a word that the other side's thread 0 sets.
KERNEL meet(int *mine, int *theirs)
{
    if (threadIdx.x == 0) {
        __threadfence_system();
        __hip_atomic_store(theirs, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
    } else {
        while (__hip_atomic_load(mine, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM) != 1)
            __builtin_amdgcn_s_sleep(1);
    }
}

__global__ void mangled()
{
}
