/* Sums of 16-bit floats, which a user of plain MPI has to widen. */
#include "arrays.h"
#include "rows.h"

#include <stdlib.h>
#include <string.h>

typedef struct format {
    gw_type type;
    int fraction_bits;
    void (*widen)(float *restrict to, const uint16_t *restrict from, int count);
    void (*narrow)(uint16_t *restrict to, const float *restrict from, int count);
} format;

typedef struct halves {
    const format *format;
    int count;
    uint16_t *send, *recv;
    float *wide, *sum;
    gw_view send_view, recv_view;
} halves;

enum { LANES = 8 };

#ifdef __x86_64__
/* Compilers convert _Float16 one element at a time here, which would flatter Gangway. */
#include <immintrin.h>

__attribute__((target("avx,f16c"))) static void widen_f16(float *restrict to,
                                                          const uint16_t *restrict from, int count)
{
    for (int i = 0; i < count; i += LANES)
        _mm256_storeu_ps(to + i, _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(from + i))));
}

__attribute__((target("avx,f16c"))) static void narrow_f16(uint16_t *restrict to,
                                                           const float *restrict from, int count)
{
    for (int i = 0; i < count; i += LANES)
        _mm_storeu_si128((__m128i *)(to + i),
                         _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
}
#else
static void widen_f16(float *restrict to, const uint16_t *restrict from, int count)
{
    for (int i = 0; i < count; i++) {
        _Float16 half;
        memcpy(&half, from + i, sizeof half);
        to[i] = half;
    }
}

static void narrow_f16(uint16_t *restrict to, const float *restrict from, int count)
{
    for (int i = 0; i < count; i++) {
        _Float16 half = (_Float16)from[i];
        memcpy(to + i, &half, sizeof half);
    }
}
#endif

static void widen_bf16(float *restrict to, const uint16_t *restrict from, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t bits = (uint32_t)from[i] << 16;
        memcpy(to + i, &bits, sizeof bits);
    }
}

/* To nearest, ties to even. It spends nothing on NaN. */
static void narrow_bf16(uint16_t *restrict to, const float *restrict from, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, from + i, sizeof bits);
        to[i] = (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    }
}

static void by_gangway(void *work)
{
    halves *h = work;
    MUST(gw_allreduce(&h->send_view, &h->recv_view, GW_SUM, GW_COMM_WORLD, GW_STREAM_NONE));
}

static void widened(void *work)
{
    halves *h = work;
    h->format->widen(h->wide, h->send, h->count);
    MPI_Allreduce(h->wide, h->sum, h->count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    h->format->narrow(h->recv, h->sum, h->count);
}

static void widened_in_place(void *work)
{
    halves *h = work;
    h->format->widen(h->wide, h->send, h->count);
    MPI_Allreduce(MPI_IN_PLACE, h->wide, h->count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    h->format->narrow(h->recv, h->wide, h->count);
}

/* From 1 to 127, so that both formats hold the sum of two exactly. */
static int term(int of_rank, int index)
{
    return 1 + index % (of_rank ? 113 : 127);
}

static uint16_t encode(const format *f, int positive)
{
    int exponent = 31 - __builtin_clz((unsigned)positive);
    int bias = (1 << (14 - f->fraction_bits)) - 1;
    int fraction = (positive - (1 << exponent)) << (f->fraction_bits - exponent);
    return (uint16_t)((exponent + bias) << f->fraction_bits | fraction);
}

static void use_halves(void *work)
{
    const halves *h = work;
    read_from(&h->recv_view);
    write_to(&h->send_view);
}

static void spoil_halves(void *work)
{
    halves *h = work;
    memset(h->recv, 0, (size_t)h->count * sizeof *h->recv);
}

static bool holds_sum_of_halves(void *work)
{
    const halves *h = work;
    for (int i = 0; i < h->count; i++)
        if (h->recv[i] != encode(h->format, term(0, i) + term(1, i)))
            return false;
    return true;
}

static void sum_halves(const format *f, int64_t bytes)
{
    halves h = {.format = f, .count = (int)(bytes / 2)};
    if (h.count % LANES != 0)
        die("the size must be a multiple of %d elements", LANES);
    h.send = zeroed_pages(bytes);
    h.recv = zeroed_pages(bytes);
    h.wide = zeroed_pages(2 * bytes);
    h.sum = zeroed_pages(2 * bytes);
    h.send_view = host_vector(h.send, f->type, h.count);
    h.recv_view = host_vector(h.recv, f->type, h.count);
    for (int i = 0; i < h.count; i++)
        h.send[i] = encode(f, term(rank, i));
    measure_in_use(use_halves, &(contest){spoil_halves,
                                          holds_sum_of_halves,
                                          {{"gangway", by_gangway, &h, 0},
                                           {"widened", widened, &h, 0},
                                           {"widened-in-place", widened_in_place, &h, 0}}});
    free(h.send);
    free(h.recv);
    free(h.wide);
    free(h.sum);
}

void row_f16(const char *size)
{
    sum_halves(&(format){GW_F16, 10, widen_f16, narrow_f16}, parse_size(size));
}

void row_bf16(const char *size)
{
    sum_halves(&(format){GW_BF16, 7, widen_bf16, narrow_bf16}, parse_size(size));
}
