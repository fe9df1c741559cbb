// The kernel language of HIP or CUDA, for the host's C++ compiler. It goes before every program.
#ifndef HIPSIM_PRELUDE_HPP
#define HIPSIM_PRELUDE_HPP

#include "abi.h"

#ifdef HIPSIM_CUDA
#define __CUDACC__     1
#define __CUDACC_RTC__ 1
#define __CUDA_ARCH__  800
constexpr int warpSize = 32;
#else
#define __HIP__                1
#define __HIPCC__              1
#define __HIPCC_RTC__          1
#define __HIP_DEVICE_COMPILE__ 1
#define __HIP_PLATFORM_AMD__   1
constexpr int warpSize = 64;
#endif
#define __HIPSIM__ 1

// The compiler ignores the hipsim attributes; hiprtc finds the kernels by them.
#define __global__                      __attribute__((hipsim_global, visibility("default")))
#define __launch_bounds__(threads, ...) __attribute__((hipsim_bounds(threads)))
#define __device__
#define __host__
#define __constant__
#define __shared__      thread_local
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(n)    __attribute__((aligned(n)))

#define threadIdx (static_cast<const hipsim_xyz &>(hipsim_here.thread))
#define blockIdx  (static_cast<const hipsim_xyz &>(hipsim_here.block))
#define blockDim  (static_cast<const hipsim_xyz &>(hipsim_here.block_size))
#define gridDim   (static_cast<const hipsim_xyz &>(hipsim_here.grid_size))

typedef __SIZE_TYPE__ size_t;
#if HIP_VERSION_MAJOR < 7
typedef __INT32_TYPE__ int32_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT64_TYPE__ uint64_t;
#endif

extern "C" int printf(const char *format, ...);
extern "C" void *memcpy(void *target, const void *source, size_t bytes) noexcept;
extern "C" void *memset(void *target, int value, size_t bytes) noexcept;

#define HIPSIM_MATH(name, ...)                                                                     \
    extern "C" double name(__VA_ARGS__(double)) noexcept;                                          \
    extern "C" float name##f(__VA_ARGS__(float)) noexcept;
#define HIPSIM_TWO(type) type, type
#define HIPSIM_ONE(type) type
HIPSIM_MATH(fabs, HIPSIM_ONE)
HIPSIM_MATH(sqrt, HIPSIM_ONE)
HIPSIM_MATH(floor, HIPSIM_ONE)
HIPSIM_MATH(ceil, HIPSIM_ONE)
HIPSIM_MATH(exp, HIPSIM_ONE)
HIPSIM_MATH(log, HIPSIM_ONE)
HIPSIM_MATH(sin, HIPSIM_ONE)
HIPSIM_MATH(cos, HIPSIM_ONE)
HIPSIM_MATH(pow, HIPSIM_TWO)
HIPSIM_MATH(fmin, HIPSIM_TWO)
HIPSIM_MATH(fmax, HIPSIM_TWO)

template <class T> T min(T a, T b)
{
    return b < a ? b : a;
}

template <class T> T max(T a, T b)
{
    return a < b ? b : a;
}

inline unsigned __umulhi(unsigned a, unsigned b)
{
    return static_cast<unsigned>(static_cast<unsigned long long>(a) * b >> 32);
}

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b)
{
    return static_cast<unsigned long long>(static_cast<unsigned __int128>(a) * b >> 64);
}

#define HIPSIM_VECTORS(name, type)                                                                 \
    struct alignas(2 * sizeof(type)) name##2                                                       \
    {                                                                                              \
        type x, y;                                                                                 \
    };                                                                                             \
    struct alignas(4 * sizeof(type)) name##4                                                       \
    {                                                                                              \
        type x, y, z, w;                                                                           \
    };
HIPSIM_VECTORS(int, int)
HIPSIM_VECTORS(uint, unsigned)
HIPSIM_VECTORS(ulonglong, unsigned long long)
HIPSIM_VECTORS(float, float)
HIPSIM_VECTORS(double, double)

namespace hipsim
{

// Keeps an argument out of template deduction.
template <class T> struct same {
    using type = T;
};
template <class T> struct same<volatile T> : same<T> {
};
template <class T> struct same<const T> : same<T> {
};
template <class T> struct same<const volatile T> : same<T> {
};
template <class T> using value = typename same<T>::type;

template <class T> value<T> load(T *address)
{
    hipsim_relax();
    value<T> seen;
    __atomic_load(address, &seen, __ATOMIC_SEQ_CST);
    return seen;
}

template <class T> bool swap_if(T *address, value<T> *expected, value<T> desired)
{
    if (__atomic_compare_exchange(address, expected, &desired, false, __ATOMIC_SEQ_CST,
                                  __ATOMIC_SEQ_CST))
        return true;
    hipsim_relax();
    return false;
}

// An update that changes nothing may be a poll, such as atomicAdd(flag, 0).
template <class T, class Change> value<T> update(T *address, Change change)
{
    value<T> old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    while (!swap_if(address, &old, change(old))) {
    }
    if (change(old) == old)
        hipsim_relax();
    return old;
}

// How a launch's bytes become a call. The layout is that of a struct of the parameters.

template <unsigned... I> struct indices {
};
template <unsigned N, unsigned... I> struct count_to : count_to<N - 1, N - 1, I...> {
};
template <unsigned... I> struct count_to<0, I...> : indices<I...> {
};

template <class T> constexpr bool is_pointer = false;
template <class T> constexpr bool is_pointer<T *> = true;

template <class... P> constexpr hipsim_kernel lay_out(void (*)(P...))
{
    static_assert(sizeof...(P) <= HIPSIM_MAX_PARAMETERS, "too many kernel parameters");
    static_assert((sizeof(P) + ... + 0) <= HIPSIM_MAX_ARGUMENT_BYTES, "kernel arguments too large");
    hipsim_kernel kernel{};
    auto add = [&kernel](unsigned bytes, unsigned alignment, bool pointer) {
        unsigned offset = (kernel.argument_bytes + alignment - 1) / alignment * alignment;
        kernel.parameters[kernel.parameter_count++] = {static_cast<unsigned short>(offset),
                                                       static_cast<unsigned short>(bytes), pointer};
        kernel.argument_bytes = offset + bytes;
    };
    (add(sizeof(P), alignof(P), is_pointer<P>), ...);
    return kernel;
}

template <auto Kernel, class... P, unsigned... I>
void call(void (*)(P...), const char *arguments, indices<I...>)
{
    static constexpr hipsim_kernel layout = lay_out(Kernel);
    Kernel(*reinterpret_cast<const P *>(arguments + layout.parameters[I].offset)...);
}

template <auto Kernel> void run_thread(const char *arguments)
{
    call<Kernel>(Kernel, arguments, count_to<lay_out(Kernel).parameter_count>{});
}

template <auto Kernel> constexpr hipsim_kernel describe(unsigned max_threads)
{
    static_assert(lay_out(Kernel).argument_bytes <= HIPSIM_MAX_ARGUMENT_BYTES,
                  "kernel arguments too large");
    hipsim_kernel kernel = lay_out(Kernel);
    kernel.run_thread = run_thread<Kernel>;
    kernel.max_threads = max_threads;
    return kernel;
}

} // namespace hipsim

#define HIPSIM_ATOMIC(name, result)                                                                \
    template <class T> hipsim::value<T> name(T *address, hipsim::value<T> operand)                 \
    {                                                                                              \
        return hipsim::update(address, [=](auto old) { return hipsim::value<T>(result); });        \
    }                                                                                              \
    template <class T> hipsim::value<T> name##_system(T *address, hipsim::value<T> operand)        \
    {                                                                                              \
        return name(address, operand);                                                             \
    }
HIPSIM_ATOMIC(atomicAdd, old + operand)
HIPSIM_ATOMIC(atomicSub, old - operand)
HIPSIM_ATOMIC(atomicExch, operand)
HIPSIM_ATOMIC(atomicMin, min(old, operand))
HIPSIM_ATOMIC(atomicMax, max(old, operand))
HIPSIM_ATOMIC(atomicAnd, (old & operand))
HIPSIM_ATOMIC(atomicOr, old | operand)
HIPSIM_ATOMIC(atomicXor, old ^ operand)

template <class T> T atomicCAS(T *address, hipsim::value<T> expected, hipsim::value<T> desired)
{
    hipsim::swap_if(address, &expected, desired);
    return expected;
}
#define atomicCAS_system atomicCAS

#define __syncthreads()        hipsim_barrier()
#define __threadfence_system() (__atomic_thread_fence(__ATOMIC_SEQ_CST), hipsim_relax())
#define __threadfence()        __threadfence_system()
#define __threadfence_block()  __threadfence_system()

#ifdef HIPSIM_CUDA
#define __nanosleep(duration) hipsim_relax()
#else
// Every atomic is sequentially consistent, whatever its order and scope.
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT    2
#define __HIP_MEMORY_SCOPE_WORKGROUP    3
#define __HIP_MEMORY_SCOPE_AGENT        4
#define __HIP_MEMORY_SCOPE_SYSTEM       5

#define __hip_atomic_load(address, order, scope)               hipsim::load(address)
#define __hip_atomic_store(address, operand, order, scope)     ((void)atomicExch(address, operand))
#define __hip_atomic_exchange(address, operand, order, scope)  atomicExch(address, operand)
#define __hip_atomic_fetch_add(address, operand, order, scope) atomicAdd(address, operand)
#define __hip_atomic_fetch_sub(address, operand, order, scope) atomicSub(address, operand)
#define __hip_atomic_fetch_min(address, operand, order, scope) atomicMin(address, operand)
#define __hip_atomic_fetch_max(address, operand, order, scope) atomicMax(address, operand)
#define __hip_atomic_fetch_and(address, operand, order, scope) atomicAnd(address, operand)
#define __hip_atomic_fetch_or(address, operand, order, scope)  atomicOr(address, operand)
#define __hip_atomic_fetch_xor(address, operand, order, scope) atomicXor(address, operand)
#define __hip_atomic_compare_exchange_strong(address, expected, desired, success, failure, scope)  \
    hipsim::swap_if(address, expected, desired)
#define __hip_atomic_compare_exchange_weak __hip_atomic_compare_exchange_strong

#define __builtin_amdgcn_fence(...)        __threadfence_system()
#define __builtin_amdgcn_s_sleep(duration) hipsim_relax()
#endif

#endif
