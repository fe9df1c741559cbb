/* What can't be done is an error of MPI's kind, which names the call. */
#include <stdlib.h>

#include "layer.h"

static void check_error(int code, int expected, const char *words)
{
    char text[MPI_MAX_ERROR_STRING] = "";
    int class = 0;
    MPI_Error_class(code, &class);
    MPI_Error_string(code, text, &(int){0});
    CHECK_EQ(class, expected);
    /* MPICH 4 can't keep a string for such an error, which is then only printed. */
    if (!strstr(query("mpi.library"), "MPICH 4"))
        CHECK_CONTAINS(text, words);
}

static void return_errors(bool returns)
{
    MPI_Comm_set_errhandler(ALL, returns ? MPI_ERRORS_RETURN : MPI_ERRORS_ARE_FATAL);
}

UNIT(a_message_that_is_too_long_is_truncated)
{
    NEED_PAIR();
    if (strcmp(query("mpi.aware"), "yes") == 0)
        SKIP("this MPI gets the program's own memory");
    const int lengths[] = {11, 20, 1 << 20};
    int *data = allocate(4L << 20);
    twins to = twins_new(usual_memory, 80, 1);
    return_errors(true);
    for (int i = 0; i < 2 * LENGTH(lengths); i++) {
        MPI_Request requests[2];
        MPI_Status statuses[2];
        MPI_Isend(data, lengths[i / 2], MPI_INT, PEER, 0, ALL, &requests[0]);
        if (i % 2) {
            check_error(MPI_Recv(to.tested, 10, MPI_INT, PEER, 0, ALL, MPI_STATUS_IGNORE),
                        MPI_ERR_TRUNCATE, "");
        } else {
            MPI_Irecv(to.tested, 10, MPI_INT, PEER, 0, ALL, &requests[1]);
            check_error(MPI_Waitall(1, &requests[1], statuses), MPI_ERR_IN_STATUS, "");
            check_error(statuses[0].MPI_ERROR, MPI_ERR_TRUNCATE, "");
        }
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    }
    return_errors(false);
    TWINS_FINISH(&to);
    free(data);
}

UNIT(wrong_arguments_are_mpis_to_report)
{
    NEED_PAIR();
    twins t = twins_new(usual_memory, 80, 1);
    MPI_Request request;
    return_errors(true);
    check_error(MPI_Send(t.tested, -1, MPI_INT, PEER, 0, ALL), MPI_ERR_COUNT, "");
    check_error(MPI_Send(t.tested, 1, MPI_DATATYPE_NULL, PEER, 0, ALL), MPI_ERR_TYPE, "");
    check_error(MPI_Irecv(t.tested, 1, MPI_INT, 99, 0, ALL, &request), MPI_ERR_RANK, "");
    check_error(MPI_Pack(t.host, 20, MPI_INT, t.tested, 79, &(int){0}, ALL), MPI_ERR_TRUNCATE,
                "MPI_Pack");
    return_errors(false);
    TWINS_FINISH(&t);
}

UNIT(a_window_works_or_is_refused_by_name)
{
    NEED_PAIR();
    twins t = twins_new(GW_MEMORY_DEVICE, 80, 1);
    char *seen = NULL;
    MPI_Win window;
    MPI_Win_allocate(80, 1, MPI_INFO_NULL, MPI_COMM_SELF, &seen, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, window);
    CHECK_EQ(MPI_Put(t.host, 40, MPI_BYTE, 0, 0, 40, MPI_BYTE, window), MPI_SUCCESS);
    int code = MPI_Put(t.tested + 40, 40, MPI_BYTE, 0, 40, 40, MPI_BYTE, window);
    MPI_Win_fence(0, window);
    bool works = strcmp(query("mpi.windows"), "yes") == 0;
    check_error(code, works ? MPI_SUCCESS : MPI_ERR_BUFFER, works ? "" : "MPI_Put");
    CHECK(memcmp(seen, t.host, works ? 80 : 40) == 0);
    MPI_Win_free(&window);
    return_errors(true);
    if (!works)
        check_error(MPI_Win_create(t.tested, 80, 1, MPI_INFO_NULL, ALL, &window), MPI_ERR_BUFFER,
                    "MPI_Win_create");
    return_errors(false);
    TWINS_FINISH(&t);
}

UNIT(a_file_works_or_is_refused_by_name)
{
    NEED_PAIR();
    if (!mpi_function("File_open"))
        SKIP("this MPI has no files");
    char path[512];
    twins t = twins_new(GW_MEMORY_DEVICE, 80, 1);
    MPI_File file;
    (void)snprintf(path, sizeof path, "%s/file%d", getenv("TMPDIR"), world_rank);
    MPI_File_open(MPI_COMM_SELF, path, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    bool works = strcmp(query("mpi.files"), "yes") == 0;
    int expected = works ? MPI_SUCCESS : MPI_ERR_BUFFER;
    CHECK_EQ(MPI_File_write(file, t.host, 20, MPI_BYTE, MPI_STATUS_IGNORE), MPI_SUCCESS);
    check_error(MPI_File_write(file, t.tested + 20, 20, MPI_BYTE, MPI_STATUS_IGNORE), expected,
                works ? "" : "MPI_File_write");
    check_error(MPI_File_read_at(file, 0, t.tested + 40, 40, MPI_BYTE, MPI_STATUS_IGNORE), expected,
                works ? "" : "MPI_File_read_at");
    if (works)
        memcpy(t.host + 40, t.host, 40);
    check_error(MPI_File_write_all(file, t.tested, 80, MPI_BYTE, MPI_STATUS_IGNORE), MPI_ERR_BUFFER,
                "MPI_File_write_all");
    MPI_File_close(&file);
    TWINS_FINISH(&t);
}

/* suite.py looks for the sign of an overrun. */
UNIT(a_replacement_that_is_too_long_stays_within_its_wire)
{
    NEED_PAIR();
    if (strcmp(query("mpi.overruns"), "yes") != 0)
        SKIP("this MPI heeds a receive's length");
    enum { SHORT = 100, LONG = 1 << 13 };
    MPI_Datatype type = every_third_int(SHORT);
    int *data = allocate(sizeof(int) * LONG);
    twins replaced = twins_new(usual_memory, 12L * SHORT, 1);
    memset(data, 1, sizeof(int) * LONG);
    return_errors(true);
    if (world_rank == 0)
        check_error(MPI_Sendrecv_replace(replaced.tested, 1, type, PEER, 0, PEER, 0, ALL,
                                         MPI_STATUS_IGNORE),
                    MPI_ERR_TRUNCATE, "");
    else
        MPI_Sendrecv(data, LONG, MPI_INT, PEER, 0, replaced.host, 1, type, PEER, 0, ALL,
                     MPI_STATUS_IGNORE);
    return_errors(false);
    TWINS_FINISH(&replaced);
    MPI_Type_free(&type);
    free(data);
}

UNIT(external_packing_is_refused_by_name)
{
    NEED_PAIR();
    twins t = twins_new(GW_MEMORY_DEVICE, 80, 1);
    char packed[80];
    return_errors(true);
    CHECK_EQ(MPI_Pack_external("external32", t.host, 20, MPI_INT, packed, 80, &(MPI_Aint){0}),
             MPI_SUCCESS);
    check_error(MPI_Pack_external("external32", t.tested, 20, MPI_INT, packed, 80, &(MPI_Aint){0}),
                MPI_ERR_BUFFER, "MPI_Pack_external");
    check_error(
        MPI_Unpack_external("external32", packed, 80, &(MPI_Aint){0}, t.tested, 20, MPI_INT),
        MPI_ERR_BUFFER, "MPI_Unpack_external");
    return_errors(false);
    TWINS_FINISH(&t);
}
