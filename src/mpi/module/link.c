/*
 * A library with no code, linked by the MPI's compiler wrapper. Loading it loads the MPI just as a
 * program would, run path and Cray's extra libraries included. The module itself links no MPI, so
 * that it can serve whichever library of its family the host has loaded, under whatever name.
 */
typedef int nothing;
