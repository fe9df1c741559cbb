/* Stands for libmpi_gtl_hsa. The fake Cray MPICH looks for this symbol. */
const int fake_gtl_is_loaded = 1;
