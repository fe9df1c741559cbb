/*
 * Makes a function of each row of calls.def. Whoever includes this defines COUNT, START and PLACE,
 * the types of counts, of displacements and of places in packed data, and CALL and SIZED, in terms
 * of DEFINE.
 */
#include "pmpi/guard.h"
#include "pmpi/rules.h"

/*
 * A parameter is its type, and how it travels: in a member of struct call, from where MPI gets it
 * back; the same, and noted in a second member; or straight on to MPI.
 */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members
// clang-format off
#define send_IS         const void *,         KEPT,  sides[SEND].address,
#define send_count_IS   COUNT,                NOTED, sides[SEND].count, sides[SEND].has_count
#define send_room_IS    PLACE,                NOTED, sides[SEND].count, sides[SEND].has_count
#define send_type_IS    MPI_Datatype,         KEPT,  sides[SEND].type,
#define send_counts_IS  const COUNT *,        KEPT,  sides[SEND].counts,
#define send_starts_IS  const START *,        KEPT,  sides[SEND].starts,
#define send_places_IS  const MPI_Aint *,     KEPT,  sides[SEND].starts,
#define send_types_IS   const MPI_Datatype *, KEPT,  sides[SEND].types,
#define recv_IS         void *,               KEPT,  sides[RECV].address,
#define recv_count_IS   COUNT,                NOTED, sides[RECV].count, sides[RECV].has_count
#define recv_bytes_IS   MPI_Aint,             NOTED, sides[RECV].count, sides[RECV].has_count
#define recv_room_IS    PLACE,                NOTED, sides[RECV].count, sides[RECV].has_count
#define recv_type_IS    MPI_Datatype,         KEPT,  sides[RECV].type,
#define recv_counts_IS  const COUNT *,        KEPT,  sides[RECV].counts,
#define recv_starts_IS  const START *,        KEPT,  sides[RECV].starts,
#define recv_places_IS  const MPI_Aint *,     NOTED, sides[RECV].starts, wide_starts
#define recv_types_IS   const MPI_Datatype *, KEPT,  sides[RECV].types,
#define third_IS        const void *,         KEPT,  third,
#define dest_IS         int,                  NOTED, dest,    has_dest
#define source_IS       int,                  NOTED, source,  has_source
#define root_IS         int,                  KEPT,  root,
#define op_IS           MPI_Op,               NOTED, op,      has_op
#define comm_IS         MPI_Comm,             NOTED, comm,    has_comm
#define message_IS      MPI_Message *,        KEPT,  message,
#define status_IS       MPI_Status *,         NOTED, status,  has_status
#define request_IS      MPI_Request *,        KEPT,  request,
#define persistent_IS   MPI_Request *,        NOTED, request, persistent
#define window_IS       MPI_Win,              NOTED, window,  has_window
#define file_IS         MPI_File,             NOTED, file,    has_file
#define send_tag_IS     int,                  KEPT,  tags[SEND],
#define recv_tag_IS     int,                  KEPT,  tags[RECV],
#define format_IS       const char *,         PASSED, ,
#define position_IS     PLACE *,              PASSED, ,
#define info_IS         MPI_Info,             PASSED, ,
#define offset_IS       MPI_Offset,           PASSED, ,
#define target_IS       int,                  PASSED, ,
#define target_start_IS MPI_Aint,             PASSED, ,
#define target_count_IS COUNT,                PASSED, ,
#define target_type_IS  MPI_Datatype,         PASSED, ,
#define unit_IS         START,                PASSED, ,
#define new_window_IS   MPI_Win *,            PASSED, ,
#define partitions_IS   int,                  PASSED, ,
#define part_count_IS   MPI_Count,            PASSED, ,

#define KEPT_IN(name, member, note)   .member = name,
#define NOTED_IN(name, member, note)  .member = name, .note = true,
#define PASSED_IN(name, member, note)
#define KEPT_OUT(name, type, member)   (type) call.member
#define NOTED_OUT(name, type, member)  (type) call.member
#define PASSED_OUT(name, type, member) name

/* What EACH makes of a parameter. */
#define DECLARED(name, type, way, member, note) type name
#define STORED(name, type, way, member, note)   way##_IN(name, member, note)
#define LOADED(name, type, way, member, note)   way##_OUT(name, type, member)

#define COMMA() ,
#define NOTHING()
#define APPLY(f, ...)   f(__VA_ARGS__)
#define EACH_1(f, s, x) APPLY(f, x, x##_IS)
#define EACH_2(f, s, x, ...)  EACH_1(f, s, x) s() EACH_1(f, s, __VA_ARGS__)
#define EACH_3(f, s, x, ...)  EACH_1(f, s, x) s() EACH_2(f, s, __VA_ARGS__)
#define EACH_4(f, s, x, ...)  EACH_1(f, s, x) s() EACH_3(f, s, __VA_ARGS__)
#define EACH_5(f, s, x, ...)  EACH_1(f, s, x) s() EACH_4(f, s, __VA_ARGS__)
#define EACH_6(f, s, x, ...)  EACH_1(f, s, x) s() EACH_5(f, s, __VA_ARGS__)
#define EACH_7(f, s, x, ...)  EACH_1(f, s, x) s() EACH_6(f, s, __VA_ARGS__)
#define EACH_8(f, s, x, ...)  EACH_1(f, s, x) s() EACH_7(f, s, __VA_ARGS__)
#define EACH_9(f, s, x, ...)  EACH_1(f, s, x) s() EACH_8(f, s, __VA_ARGS__)
#define EACH_10(f, s, x, ...) EACH_1(f, s, x) s() EACH_9(f, s, __VA_ARGS__)
#define EACH_11(f, s, x, ...) EACH_1(f, s, x) s() EACH_10(f, s, __VA_ARGS__)
#define EACH_12(f, s, x, ...) EACH_1(f, s, x) s() EACH_11(f, s, __VA_ARGS__)
#define EACH_13(f, s, x, ...) EACH_1(f, s, x) s() EACH_12(f, s, __VA_ARGS__)
#define FOURTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, ...) n
#define EACH(f, separator, ...)                                                                    \
    FOURTEENTH(__VA_ARGS__, EACH_13, EACH_12, EACH_11, EACH_10, EACH_9, EACH_8, EACH_7, EACH_6,    \
               EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, )(f, separator, __VA_ARGS__)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#define DEFINE(function, its_rule, ...)                                                            \
    __attribute__((noinline)) static int serve_##function(EACH(DECLARED, COMMA, __VA_ARGS__));     \
    INTERPOSE(function, EACH(DECLARED, COMMA, __VA_ARGS__))                                        \
    {                                                                                              \
        return layer_is_wanted() ? serve_##function(__VA_ARGS__) : NATIVE(function)(__VA_ARGS__);  \
    }                                                                                              \
    static int serve_##function(EACH(DECLARED, COMMA, __VA_ARGS__))                                \
    {                                                                                              \
        struct call call = {.name = "MPI_" #function,                                              \
                            .rule = &(its_rule),                                                   \
                            .large = sizeof(COUNT) > sizeof(int),                                  \
                            EACH(STORED, NOTHING, __VA_ARGS__)};                                   \
        TRY(call_begin(&call));                                                                    \
        return call_end(&call, call.is_split                                                       \
                                   ? guard_exchange(&call)                                         \
                                   : NATIVE(function)(EACH(LOADED, COMMA, __VA_ARGS__)));          \
    }

#define MESSAGE(Name, Iname, rule, ...)                                                            \
    SIZED(Name, rule, __VA_ARGS__)                                                                 \
    SIZED(Iname, rule, __VA_ARGS__, request)                                                       \
    SIZED(Name##_init, rule, __VA_ARGS__, persistent)

#define COLLECTIVE(Name, Iname, rule, ...)                                                         \
    SIZED(Name, rule, __VA_ARGS__, comm)                                                           \
    SIZED(Iname, rule, __VA_ARGS__, comm, request)                                                 \
    SIZED(Name##_init, rule, __VA_ARGS__, comm, info, persistent)                                  \
    AS_EXTENSION(Name##_init, __VA_ARGS__, comm, info, persistent)

#ifndef AS_EXTENSION
#define AS_EXTENSION(...)
#endif
