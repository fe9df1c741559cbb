/* The module's entry point, MPI's life cycle and its errors. */
#include "mpi/module/native.h"

#include <stdio.h>

static const int thread_levels[] = {
    [GW_THREAD_DEFAULT] = MPI_THREAD_SERIALIZED, [GW_THREAD_SINGLE] = MPI_THREAD_SINGLE,
    [GW_THREAD_FUNNELED] = MPI_THREAD_FUNNELED,  [GW_THREAD_SERIALIZED] = MPI_THREAD_SERIALIZED,
    [GW_THREAD_MULTIPLE] = MPI_THREAD_MULTIPLE,
};

int large_type(int64_t count, MPI_Datatype element, int64_t offset, MPI_Datatype *large)
{
    const int block = 1 << 30;
    int element_bytes = 0;
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, element};
    TRY_MPI(MPI_Type_size(element, &element_bytes));
    TRY_MPI(MPI_Type_contiguous(block, element, &parts[0]));
    int lengths[] = {(int)(count / block), (int)(count % block)};
    MPI_Aint offsets[] = {offset, offset + (count - lengths[1]) * element_bytes};
    int code = MPI_Type_create_struct(2, lengths, offsets, parts, large);
    MPI_Type_free(&parts[0]);
    return code == MPI_SUCCESS ? commit_type(large) : code;
}

static int life(bool *initialized, bool *finalized)
{
    int flag = 0;
    TRY_MPI(MPI_Initialized(&flag));
    *initialized = flag;
    TRY_MPI(MPI_Finalized(&flag));
    *finalized = flag;
    return MPI_SUCCESS;
}

static int init(int32_t thread_level)
{
    int provided = 0;
    return MPI_Init_thread(NULL, NULL, thread_levels[thread_level], &provided);
}

static int abort_job(mpi_handle comm, int32_t code)
{
    return MPI_Abort(COMM(comm), code);
}

static void read_fortran_ops(struct mpi_facts *facts)
{
    const MPI_Op ops[] = {MPI_SUM,  MPI_PROD, MPI_MIN, MPI_MAX,  MPI_LAND,   MPI_LOR,
                          MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MINLOC, MPI_MAXLOC};
    for (size_t i = 0; i < sizeof facts->fortran_ops / sizeof *facts->fortran_ops; i++)
#ifdef STANDARD_ABI
        facts->fortran_ops[i] = MPI_Op_toint(ops[i]);
#else
        facts->fortran_ops[i] = MPI_Op_c2f(ops[i]);
#endif
}

static int facts(struct mpi_facts *facts)
{
    int provided = 0;
    int found = 0;
    int *largest_tag = NULL;
    TRY_MPI(MPI_Query_thread(&provided));
    TRY_MPI(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&largest_tag, &found));
    *facts = (struct mpi_facts){
        .world = (mpi_handle)MPI_COMM_WORLD,
        .self = (mpi_handle)MPI_COMM_SELF,
        .null_comm = (mpi_handle)MPI_COMM_NULL,
        .null_request = (mpi_handle)MPI_REQUEST_NULL,
        .errors_return = (mpi_handle)MPI_ERRORS_RETURN,
        .thread_level = GW_THREAD_MULTIPLE,
        .largest_tag = found ? *largest_tag : SHRT_MAX,
        .proc_null = MPI_PROC_NULL,
        .any_source = MPI_ANY_SOURCE,
        .any_tag = MPI_ANY_TAG,
        .large_counts = LARGE_COUNTS,
    };
    read_fortran_ops(facts);
    while (facts->thread_level > GW_THREAD_SINGLE && thread_levels[facts->thread_level] != provided)
        facts->thread_level--;
    return MPI_SUCCESS;
}

static int library_version(char *text, size_t capacity)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    TRY_MPI(MPI_Get_library_version(version, &length));
    snprintf(text, capacity, "%s", version);
    return MPI_SUCCESS;
}

static gw_status explain(int code, char text[MPI_TEXT])
{
    char message[MPI_MAX_ERROR_STRING] = "unknown error";
    int length = 0;
    int class = MPI_ERR_UNKNOWN;
    MPI_Error_string(code, message, &length);
    MPI_Error_class(code, &class);
    snprintf(text, MPI_TEXT, "%.*s", MPI_TEXT - 1, message);
    return class == MPI_ERR_TRUNCATE ? GW_ERR_TRUNCATED
           : class == MPI_ERR_NO_MEM ? GW_ERR_NO_MEMORY
                                     : GW_ERR_MPI;
}

static int call_errhandler(mpi_handle comm, gw_status status, const char *message)
{
    static const int classes[] = {
        [GW_ERR_ARGUMENT] = MPI_ERR_ARG,       [GW_ERR_HANDLE] = MPI_ERR_ARG,
        [GW_ERR_BOUNDS] = MPI_ERR_COUNT,       [GW_ERR_OVERLAP] = MPI_ERR_BUFFER,
        [GW_ERR_MISMATCH] = MPI_ERR_ARG,       [GW_ERR_RANK] = MPI_ERR_RANK,
        [GW_ERR_TRUNCATED] = MPI_ERR_TRUNCATE, [GW_ERR_NO_MEMORY] = MPI_ERR_NO_MEM,
        [GW_ERR_OPERATOR] = MPI_ERR_OP,
    };
    bool listed = (size_t)status < sizeof classes / sizeof *classes && classes[status];
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    TRY_MPI(MPI_Comm_get_errhandler(COMM(comm), &handler));
    bool fatal = handler == MPI_ERRORS_ARE_FATAL;
#if MPI_VERSION >= 4
    fatal |= handler == MPI_ERRORS_ABORT;
#endif
    MPI_Errhandler_free(&handler);
    if (fatal)
        fprintf(stderr, "%s\n", message);
    /* Some MPIs return the code that they were given, so the result says nothing. */
    MPI_Comm_call_errhandler(COMM(comm), listed ? classes[status] : MPI_ERR_OTHER);
    return MPI_SUCCESS;
}

__attribute__((visibility("default"))) const struct mpi_module *gw_mpi_module(void);

const struct mpi_module *gw_mpi_module(void)
{
    static struct mpi_module module = {
        .size = sizeof module,
        .version = MPI_MODULE_VERSION,
        .life = life,
        .init = init,
        .finalize = MPI_Finalize,
        .abort = abort_job,
        .facts = facts,
        .library_version = library_version,
        .explain = explain,
        .call_errhandler = call_errhandler,
    };
    export_communicators(&module);
    export_errors(&module);
    export_messages(&module);
    export_collectives(&module);
    export_typed(&module);
    export_typemap(&module);
    return &module;
}
