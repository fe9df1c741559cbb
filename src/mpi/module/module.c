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
        .large_counts = LARGE_COUNTS,
    };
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
    };
    export_communicators(&module);
    export_errors(&module);
    export_messages(&module);
    export_collectives(&module);
    export_typed(&module);
    return &module;
}
