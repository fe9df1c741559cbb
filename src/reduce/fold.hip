/*
 * The fold kernel. The build puts scalar.h and fold_job.h in front of this text.
 *
 * Each thread takes one element through all the ranks, so the order is the same as on the host.
 */

template <typename T> struct Access {
    __device__ static T load(const char *slice, long long i, int)
    {
        return ((const T *)slice)[i];
    }
    __device__ static void store(char *slice, long long i, int, T value)
    {
        ((T *)slice)[i] = value;
    }
};

template <> struct Access<t_f32> {
    __device__ static t_f32 load(const char *slice, long long i, int half)
    {
        if (half == NOT_HALF)
            return ((const t_f32 *)slice)[i];
        const t_u16 bits = ((const t_u16 *)slice)[i];
        return half == HALF_F16 ? widen_f16(bits) : widen_bf16(bits);
    }
    __device__ static void store(char *slice, long long i, int half, t_f32 value)
    {
        if (half == NOT_HALF)
            ((t_f32 *)slice)[i] = value;
        else
            ((t_u16 *)slice)[i] = half == HALF_F16 ? narrow_f16(value) : narrow_bf16(value);
    }
};

/* Each type has one loop for all its operators: a loop for each row takes long to compile. */
#define COMBINE_ROW(OP, op, T, t)                                                                  \
    case ROW_##OP##_##T:                                                                           \
        return op##_##t(a, b);
#define COMBINE_TYPE(ROWS, X, T, t)                                                                \
    __device__ __forceinline__ t_##t combine(int row, t_##t a, t_##t b)                            \
    {                                                                                              \
        switch (row) {                                                                             \
            ROWS(X, T, t)                                                                          \
        }                                                                                          \
        return a;                                                                                  \
    }
SCALAR_TYPES(COMBINE_TYPE, COMBINE_ROW)

template <typename T> __device__ __forceinline__ void fold(const fold_job &job)
{
    const long long threads = (long long)gridDim.x * blockDim.x;
    const int read = job.conversion == FOLD_NARROWS ? NOT_HALF : job.half;
    const int written = job.conversion == FOLD_WIDENS ? NOT_HALF : job.half;
#pragma unroll 1
    for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < job.count;
         i += threads) {
        T total = T();
#pragma unroll 1
        for (int r = 0; r < job.ranks; r++) {
            char *slot = job.peers ? job.peers[r] + job.stride : job.slots + r * job.stride;
            const T value = Access<T>::load(r == job.rank ? job.own : slot, i, read);
            const T before = total;
            total = r == 0 ? value : combine(job.row, before, value);
            if (job.kind == FOLD_INCLUSIVE || (job.kind == FOLD_EXCLUSIVE && r > 0))
                Access<T>::store(r == job.rank ? job.result : slot, i, job.half,
                                 job.kind == FOLD_INCLUSIVE ? total : before);
        }
        if (job.kind == FOLD_TOTAL)
            Access<T>::store(job.result, i, written, total);
#pragma unroll 1
        for (int r = 0; job.to_peers && r < job.ranks; r++)
            if (r != job.rank)
                Access<T>::store(job.peers[r] + job.to_peers, i, job.half, total);
    }
}

#define FOLD_ROW(OP, op, T, t)   case ROW_##OP##_##T:
#define FOLD_TYPE(ROWS, X, T, t) ROWS(X, T, t) return fold<t_##t>(job);

extern "C" __global__ void __launch_bounds__(FOLD_THREADS)
    gw_fold(const fold_jobs jobs, const long *use_other)
{
    /* A choice between two arguments would make the compiler copy both to scratch memory. */
    const fold_job job = jobs.items[use_other && *use_other];
    switch (job.row) {
        SCALAR_TYPES(FOLD_TYPE, FOLD_ROW)
    }
}
