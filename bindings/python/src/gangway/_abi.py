"""The constants and types of gangway.h. Written by ci/generate: don't edit."""

from ctypes import Structure, c_int32, c_int64, c_uint32, c_uint64, c_void_p

VERSION_MAJOR = 1
VERSION_MINOR = 1
VERSION_PATCH = 0
OK = 0
ERR_ARGUMENT = 1
ERR_HANDLE = 2
ERR_STATE = 3
ERR_BOUNDS = 4
ERR_OVERLAP = 5
ERR_MISMATCH = 6
ERR_RANK = 7
ERR_TRUNCATED = 8
ERR_UNSUPPORTED = 9
ERR_NO_MEMORY = 10
ERR_NO_DEVICE = 11
ERR_DEVICE = 12
ERR_MPI = 13
ERR_SETTING = 14
ERR_OPERATOR = 15
NULL = 0x0000000000000000
COMM_WORLD = 0x0100000000000001
COMM_SELF = 0x0100000000000002
THREAD_DEFAULT = 0
THREAD_SINGLE = 1
THREAD_FUNNELED = 2
THREAD_SERIALIZED = 3
THREAD_MULTIPLE = 4
STATE_NEW = 0
STATE_RUNNING = 1
STATE_FINALIZED = 2
MEMORY_AUTO = 0
MEMORY_HOST = 1
MEMORY_PINNED = 2
MEMORY_MANAGED = 3
MEMORY_DEVICE = 4
MEMORY_POOL = 5
STREAM_NONE = -1
STREAM_ALL = -2
DEVICE_AUTO = -1
I8 = 1
I16 = 2
I32 = 3
I64 = 4
U8 = 5
U16 = 6
U32 = 7
U64 = 8
F32 = 9
F64 = 10
C32 = 11
C64 = 12
BOOL = 13
F16 = 14
BF16 = 15
I32_I32 = 16
I64_I32 = 17
F32_I32 = 18
F64_I32 = 19
I32_I64 = 20
I64_I64 = 21
F32_I64 = 22
F64_I64 = 23
LONG_DOUBLE = 24
F128 = 25
LONG_DOUBLE_COMPLEX = 26
C128 = 27
I128 = 28
U128 = 29
F32_F32 = 30
F64_F64 = 31
MAX_AXES = 8
ANY_SOURCE = -1
PROC_NULL = -2
ANY_TAG = -1
UNDEFINED = -3
PROTOCOL_AUTO = 0
PROTOCOL_RCCL = 1
PROTOCOL_HEAP = 2
PROTOCOL_EXCHANGE = 3
PROTOCOL_MPI = 4
IDENT = 0
CONGRUENT = 1
SIMILAR = 2
UNEQUAL = 3
ADOPT_SHARE = 0
ADOPT_DUPLICATE = 1
CART = 1
DIST_GRAPH = 2
SUM = 0x0400000000000001
PROD = 0x0400000000000002
MIN = 0x0400000000000003
MAX = 0x0400000000000004
LAND = 0x0400000000000005
LOR = 0x0400000000000006
LXOR = 0x0400000000000007
BAND = 0x0400000000000008
BOR = 0x0400000000000009
BXOR = 0x040000000000000A
MINLOC = 0x040000000000000B
MAXLOC = 0x040000000000000C
OP_COMMUTATIVE = 1
OP_ANY_THREAD = 2
HALO_AXES = 3
HALO_X = 1
HALO_Y = 2
HALO_Z = 4
HALO_XYZ = 7
HALO_CORNERS = 256
HALO_ROW_MAJOR = 512
BOXES_ALLOW_HOLES = 1
ROUTE_NONE = 0
ROUTE_DIRECT = 1
ROUTE_PACKED = 2
ROUTE_STAGED = 3
SEND_AS_GIVEN = 1
RECV_AS_GIVEN = 2
PLAIN_MESSAGE = 0
PLAIN_MOVE = 1
PLAIN_REDUCE = 2
PLAIN_REDUCE_SCATTER = 3
PLAIN_IREDUCE = 4
PLAIN_IN_PLACE = 1
PLAIN_ON_HOST = 2
PLAIN_FROM_SELF = 4
PLAIN_NO_RESULT = 8

# These return a string. The other functions return an int32_t.
RETURN_TEXT = ["gw_error_message", "gw_status_name", "gw_route_name"]


class InitOptions(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("thread_level", c_int32),
        ("mpi_library", c_void_p),
    )


class View(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("axes", c_int32),
        ("type", c_int64),
        ("buffer", c_uint64),
        ("base", c_void_p),
        ("bytes", c_int64),
        ("memory", c_int32),
        ("device", c_int32),
        ("offset", c_int64),
        ("extent", c_int64 * MAX_AXES),
        ("stride", c_int64 * MAX_AXES),
    )


class Envelope(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("status", c_int32),
        ("source", c_int32),
        ("tag", c_int32),
        ("bytes", c_int64),
        ("cancelled", c_int32),
        ("reserved", c_int32),
    )


class Indices(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("first_axis", c_int32),
        ("axes", c_int64),
        ("origin", c_int64),
        ("list", c_void_p),
        ("stream", c_void_p),
    )


class Link(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("peer", c_int32),
        ("send", c_void_p),
        ("recv", c_void_p),
        ("send_tag", c_int32),
        ("recv_tag", c_int32),
        ("send_indices", c_void_p),
        ("recv_indices", c_void_p),
    )


class Field(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("first_axis", c_int32),
        ("view", c_void_p),
        ("width", c_int64 * HALO_AXES),
        ("overlap", c_int64 * HALO_AXES),
        ("layers", c_int64 * HALO_AXES),
        ("grid_size", c_int64 * HALO_AXES),
        ("mapped", c_int32),
        ("axis", c_int32 * HALO_AXES),
    )


class Box(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("axes", c_int32),
        ("view", c_void_p),
        ("first", c_int64 * MAX_AXES),
    )


class HeapContext(Structure):
    """The `gw_heap_context` that a kernel takes by value. `bytes(context)` gives its bytes."""

    _fields_ = (
        ("size", c_uint32),
        ("rank", c_int32),
        ("ranks", c_int32),
        ("reserved", c_int32),
        ("base", c_void_p),
        ("peers", c_void_p),
        ("arrivals", c_void_p),
        ("barriers", c_void_p),
        ("scratch", c_void_p),
        ("scratch_bytes", c_int64),
    )


class Block(Structure):
    _fields_ = (
        ("view", c_int64),
        ("first", c_int64),
        ("bytes", c_int64),
    )


class Items(Structure):
    _fields_ = (
        ("offset", c_int64),
        ("count", c_int64),
        ("datatype", c_uint64),
        ("idle", c_int64),
    )


class Side(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("displaced", c_int32),
        ("views", c_void_p),
        ("view_count", c_int64),
        ("view_size", c_int64),
        ("blocks", c_void_p),
        ("block_count", c_int64),
        ("items", c_void_p),
        ("item_count", c_int64),
    )


class Wires(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("as_given", c_int32),
        ("send_route", c_int32),
        ("recv_route", c_int32),
        ("send", c_void_p),
        ("recv", c_void_p),
        ("send_bytes", c_int64),
        ("recv_bytes", c_int64),
    )
