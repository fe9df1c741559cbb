/*
 * The scatter kernel's table. Both C and HIP.
 *
 * A table is a scatter_group for each group of targets, and then the address of each source.
 */
#ifndef GW_REDUCE_SCATTER_JOB_H
#define GW_REDUCE_SCATTER_JOB_H

#define SCATTER_THREADS 256

/* A term is the number of a source, shifted by this, and then how many bytes into it it lies. */
#define TERM_SHIFT 43

/* Runs of one length and type that share no byte. The arrays are in device memory. */
struct scatter_group {
    char *origin;
    const long long *places; /* of each target, in bytes from `origin` */
    const long long *firsts; /* of its terms, which end where the next target's begin */
    const long long *terms;
    long long count, elements; /* of all targets together, and of one */
    unsigned first_block, blocks;
    int element;   /* its bytes */
    int word;      /* 1, 2, 4 or 8, of which that and every address is a multiple */
    int row, half; /* of enum scalar_row and half_format */
};

/* A table that is passed by value, within the 4 KiB that every runtime allows. */
struct scatter_table {
    long long cells[384];
};

#endif
