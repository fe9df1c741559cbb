#include "constants.h"

/*
 * MPI_IN_PLACE and MPI_BOTTOM are variables, known by their addresses. The references are weak, so
 * the library needs no MPI, and they make the linker export a program's common blocks.
 */
#define WEAK __attribute__((weak, visibility("default")))
extern WEAK char mpi_fortran_in_place_[], mpi_fortran_bottom_[]; /* Open MPI */
extern WEAK char mpi_fortran_in_place[], mpi_fortran_bottom[];   /* with -fno-underscoring */
extern WEAK char MPIR_F08_MPI_IN_PLACE[], MPIR_F08_MPI_BOTTOM[]; /* MPICH's mpi_f08 */
extern WEAK char mpipriv1_[], mpipriv1[];  /* MPICH's common block, which starts with the two */
extern WEAK char mpifcmb4_[], mpifcmb3_[]; /* MPICHs that give each a block of its own */

static const struct {
    const char *variable;
    size_t offset;
    Marker marker;
    size_t integer_bytes; /* unless 0, it counts only as an integer of that size */
} markers[] = {
    {mpi_fortran_in_place_, 0, MARKER_IN_PLACE, 0},
    {mpi_fortran_bottom_, 0, MARKER_BOTTOM, 0},
    {mpi_fortran_in_place, 0, MARKER_IN_PLACE, 0},
    {mpi_fortran_bottom, 0, MARKER_BOTTOM, 0},
    {MPIR_F08_MPI_IN_PLACE, 0, MARKER_IN_PLACE, 0},
    {MPIR_F08_MPI_BOTTOM, 0, MARKER_BOTTOM, 0},
    {mpifcmb4_, 0, MARKER_IN_PLACE, 0},
    {mpifcmb3_, 0, MARKER_BOTTOM, 0},
    {mpipriv1_, 4, MARKER_IN_PLACE, 0},
    {mpipriv1_, 8, MARKER_IN_PLACE, 8}, /* mpif.h, with default integers of 8 bytes */
    {mpipriv1_, 0, MARKER_BOTTOM, 0},
    {mpipriv1, 4, MARKER_IN_PLACE, 0},
    {mpipriv1, 0, MARKER_BOTTOM, 0},
};
#define MARKERS (sizeof markers / sizeof *markers)

uintptr_t marker_start, marker_span;

__attribute__((constructor)) static void find_markers(void)
{
    uintptr_t end = 0;
    for (size_t i = 0; i < MARKERS; i++) {
        const uintptr_t address = (uintptr_t)markers[i].variable + markers[i].offset;
        if (markers[i].variable && (!marker_start || address < marker_start))
            marker_start = address;
        if (markers[i].variable && address >= end)
            end = address + 1;
    }
    marker_span = end - marker_start;
}

/* The type and shape don't count: an old wrapper passes MPI_IN_PLACE on as its `real :: a(*)`. */
Marker marker_of(const Descriptor *buffer)
{
    for (size_t i = 0; i < MARKERS && may_be_marker(buffer); i++)
        if (markers[i].variable &&
            (uintptr_t)buffer->base_addr == (uintptr_t)markers[i].variable + markers[i].offset &&
            (!markers[i].integer_bytes || markers[i].integer_bytes == buffer->elem_len))
            return markers[i].marker;
    return MARKER_NONE;
}

typedef struct MpiConstants {
    int32_t proc_null, any_source, any_tag;
} MpiConstants;

static MpiConstants mpi_constants(Call *call)
{
    MpiConstants mpi = {0};
    RUN(call, gw_mpi_constants(&mpi.proc_null, &mpi.any_source, &mpi.any_tag));
    return mpi;
}

int32_t special_peer(Call *call, const char *name, int32_t peer)
{
    if (peer == FORTRAN_PROC_NULL || peer == FORTRAN_ANY_SOURCE)
        return peer == FORTRAN_PROC_NULL ? GW_PROC_NULL : GW_ANY_SOURCE;
    const MpiConstants mpi = mpi_constants(call);
    if (peer != mpi.proc_null && peer != mpi.any_source)
        call_fail(call, GW_ERR_RANK, "%s is %d, which is no rank", name, peer);
    return peer == mpi.proc_null ? GW_PROC_NULL : GW_ANY_SOURCE;
}

int32_t special_tag(Call *call, int32_t tag)
{
    return tag == mpi_constants(call).any_tag ? GW_ANY_TAG : tag;
}

gw_op foreign_op(Call *call, const Descriptor *op)
{
    gw_op ours = GW_NULL;
    int32_t handle = 0;
    if (!call_mpi_handle(call, "op", op, &handle))
        call_fail(call, GW_ERR_ARGUMENT,
                  "op is not an operator: a type(gw_op), an integer or a type(MPI_Op)");
    RUN(call, gw_op_from_fortran(handle, &ours));
    return ours;
}
