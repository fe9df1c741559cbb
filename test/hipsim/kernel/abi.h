/* What compiled kernels (C++) and the process that runs them (C) agree on. */
#ifndef HIPSIM_ABI_H
#define HIPSIM_ABI_H

#define HIPSIM_ARCHITECTURE "gfx90a"

/* A program may keep compiled code, so raise this whenever this file changes. */
#define HIPSIM_ABI 1

enum { HIPSIM_MAX_THREADS = 1024, HIPSIM_MAX_PARAMETERS = 64, HIPSIM_MAX_ARGUMENT_BYTES = 4096 };

struct hipsim_xyz {
    unsigned x, y, z;
};

struct hipsim_position {
    struct hipsim_xyz thread, block, block_size, grid_size;
};

struct hipsim_parameter {
    unsigned short offset, bytes;
    unsigned char is_pointer;
};

/* A module exports one of these as hipsim_kernel_NAME for each kernel. */
struct hipsim_kernel {
    void (*run_thread)(const char *arguments);
    unsigned max_threads, argument_bytes, parameter_count;
    struct hipsim_parameter parameters[HIPSIM_MAX_PARAMETERS];
};

/* And one of these as hipsim_module. */
struct hipsim_module {
    int abi;
    const char *architecture;
};

#ifdef __cplusplus
extern "C" {
#endif

extern __thread struct hipsim_position hipsim_here __attribute__((tls_model("initial-exec")));

/* Wait for the other threads of the block. */
void hipsim_barrier(void);

/* Say that this thread may be spinning, so that others get a turn. */
void hipsim_relax(void);

#ifdef __cplusplus
}
#endif

#endif
