/* The heap's kernels. The build puts gangway_device.h, word.h, header.h and jobs.h in front. */

template <typename Word>
__device__ __forceinline__ void copy_words(char *to, const char *from, long long bytes)
{
    const long long threads = (long long)gridDim.x * blockDim.x;
    const long long first = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    const long long words = bytes / (long long)sizeof(Word);
    for (long long i = first; i < words; i += threads)
        ((Word *)to)[i] = ((const Word *)from)[i];
    const long long tail = words * (long long)sizeof(Word) + first;
    if (tail < bytes)
        to[tail] = from[tail];
}

__device__ __forceinline__ void copy_for_rank(const copy_job &job, int r)
{
    const long long left = job.total - r * job.bytes;
    if (r >= job.count || r == job.skip || left <= 0)
        return;
    const long long bytes = left < job.bytes ? left : job.bytes;
    char *to = job.to + r * job.to_step;
    const char *from = (job.peers ? job.peers[r] : job.from) + job.from_at + r * job.from_step;
    const unsigned long long both = (unsigned long long)to | (unsigned long long)from;
    if (both % 16 == 0)
        copy_words<Word16>(to, from, bytes);
    else if (both % 4 == 0)
        copy_words<unsigned>(to, from, bytes);
    else
        copy_words<char>(to, from, bytes);
}

/* Each row of blocks serves one rank, so that all links are busy at once. */
extern "C" __global__ void __launch_bounds__(COPY_THREADS)
    gw_heap_copy(copy_jobs jobs, copy_jobs others, const long *use_others)
{
    const bool other = use_others && *use_others;
#pragma unroll
    for (int i = 0; i < TURN_COPIES; i++) {
        const copy_job job = other ? others.items[i] : jobs.items[i];
        copy_for_rank(job, (int)blockIdx.y);
    }
}

/* Runs as one thread. */
extern "C" __global__ void gw_heap_word(gw_heap_context heap, word_job job)
{
    heap_header *header = (heap_header *)heap.base;
    gw::fence();
    if (job.actions & WORD_SET)
        gw::signal(heap, job.word, job.value, job.rank);
    if (job.actions & WORD_ADD)
        gw::add(heap, job.word, job.value, job.rank);
    for (int i = 0; job.actions & WORD_POST_KEY && i < HEAP_KEY_WORDS; i++)
        header->key[i] = job.key[i];
    for (int r = 0; job.actions & WORD_ARRIVE && r < heap.ranks; r++)
        gw::add(heap, job.word, 1, r);
    if (job.actions & WORD_WAIT)
        gw::wait(job.word, job.value);
    if (job.actions & WORD_COMPARE_KEYS) {
        bool agree = job.key[0] >= 0;
        for (int r = 0; r < heap.ranks; r++)
            for (int i = 0; i < HEAP_KEY_WORDS; i++)
                agree = agree && gw::peer(heap, header->key, r)[i] == job.key[i];
        header->keys_agree = agree;
    }
}

/* Plain loads and stores, since PCIe need not carry atomics. */
template <typename T> __device__ __forceinline__ T peek(const T *word)
{
    return *(const volatile T *)word;
}

/* Runs as one workgroup, with a thread for each step. */
extern "C" __global__ void __launch_bounds__(FLAG_STEPS) gw_heap_flags(flag_job job)
{
    const flag_step step = job.steps[threadIdx.x];
    gw::fence();
    *(volatile unsigned long *)step.set = step.to;
    if (threadIdx.x == 0)
        *job.limit = job.whole;
    gw::fence();
    __syncthreads();
    while (peek(step.await) < step.at_least && !(step.unless && peek(step.unless)))
        gw::fence();
    gw::fence();
    if (step.spoilt && peek(step.spoilt) == step.at_least)
        *job.limit = 0;
}
