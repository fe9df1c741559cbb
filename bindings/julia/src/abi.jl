# The constants and functions of gangway.h. Written by ci/generate: don't edit.

const Handle = UInt64
const Stream = Ptr{Cvoid}

const GW_VERSION_MAJOR = Int32(1)
const GW_VERSION_MINOR = Int32(1)
const GW_VERSION_PATCH = Int32(0)
const GW_OK = Int32(0)
const GW_ERR_ARGUMENT = Int32(1)
const GW_ERR_HANDLE = Int32(2)
const GW_ERR_STATE = Int32(3)
const GW_ERR_BOUNDS = Int32(4)
const GW_ERR_OVERLAP = Int32(5)
const GW_ERR_MISMATCH = Int32(6)
const GW_ERR_RANK = Int32(7)
const GW_ERR_TRUNCATED = Int32(8)
const GW_ERR_UNSUPPORTED = Int32(9)
const GW_ERR_NO_MEMORY = Int32(10)
const GW_ERR_NO_DEVICE = Int32(11)
const GW_ERR_DEVICE = Int32(12)
const GW_ERR_MPI = Int32(13)
const GW_ERR_SETTING = Int32(14)
const GW_ERR_OPERATOR = Int32(15)
const GW_NULL = Handle(0x0000000000000000)
const GW_COMM_WORLD = Handle(0x0100000000000001)
const GW_COMM_SELF = Handle(0x0100000000000002)
const GW_THREAD_DEFAULT = Int32(0)
const GW_THREAD_SINGLE = Int32(1)
const GW_THREAD_FUNNELED = Int32(2)
const GW_THREAD_SERIALIZED = Int32(3)
const GW_THREAD_MULTIPLE = Int32(4)
const GW_STATE_NEW = Int32(0)
const GW_STATE_RUNNING = Int32(1)
const GW_STATE_FINALIZED = Int32(2)
const GW_MEMORY_AUTO = Int32(0)
const GW_MEMORY_HOST = Int32(1)
const GW_MEMORY_PINNED = Int32(2)
const GW_MEMORY_MANAGED = Int32(3)
const GW_MEMORY_DEVICE = Int32(4)
const GW_MEMORY_POOL = Int32(5)
const GW_STREAM_NONE = Stream(-1)
const GW_STREAM_ALL = Stream(-2)
const GW_DEVICE_AUTO = Int32(-1)
const GW_I8 = Int64(1)
const GW_I16 = Int64(2)
const GW_I32 = Int64(3)
const GW_I64 = Int64(4)
const GW_U8 = Int64(5)
const GW_U16 = Int64(6)
const GW_U32 = Int64(7)
const GW_U64 = Int64(8)
const GW_F32 = Int64(9)
const GW_F64 = Int64(10)
const GW_C32 = Int64(11)
const GW_C64 = Int64(12)
const GW_BOOL = Int64(13)
const GW_F16 = Int64(14)
const GW_BF16 = Int64(15)
const GW_I32_I32 = Int64(16)
const GW_I64_I32 = Int64(17)
const GW_F32_I32 = Int64(18)
const GW_F64_I32 = Int64(19)
const GW_I32_I64 = Int64(20)
const GW_I64_I64 = Int64(21)
const GW_F32_I64 = Int64(22)
const GW_F64_I64 = Int64(23)
const GW_LONG_DOUBLE = Int64(24)
const GW_F128 = Int64(25)
const GW_LONG_DOUBLE_COMPLEX = Int64(26)
const GW_C128 = Int64(27)
const GW_I128 = Int64(28)
const GW_U128 = Int64(29)
const GW_F32_F32 = Int64(30)
const GW_F64_F64 = Int64(31)
const GW_MAX_AXES = Int32(8)
const GW_ANY_SOURCE = Int32(-1)
const GW_PROC_NULL = Int32(-2)
const GW_ANY_TAG = Int32(-1)
const GW_UNDEFINED = Int32(-3)
const GW_PROTOCOL_AUTO = Int32(0)
const GW_PROTOCOL_RCCL = Int32(1)
const GW_PROTOCOL_HEAP = Int32(2)
const GW_PROTOCOL_EXCHANGE = Int32(3)
const GW_PROTOCOL_MPI = Int32(4)
const GW_IDENT = Int32(0)
const GW_CONGRUENT = Int32(1)
const GW_SIMILAR = Int32(2)
const GW_UNEQUAL = Int32(3)
const GW_ADOPT_SHARE = Int32(0)
const GW_ADOPT_DUPLICATE = Int32(1)
const GW_CART = Int32(1)
const GW_DIST_GRAPH = Int32(2)
const GW_SUM = Handle(0x0400000000000001)
const GW_PROD = Handle(0x0400000000000002)
const GW_MIN = Handle(0x0400000000000003)
const GW_MAX = Handle(0x0400000000000004)
const GW_LAND = Handle(0x0400000000000005)
const GW_LOR = Handle(0x0400000000000006)
const GW_LXOR = Handle(0x0400000000000007)
const GW_BAND = Handle(0x0400000000000008)
const GW_BOR = Handle(0x0400000000000009)
const GW_BXOR = Handle(0x040000000000000a)
const GW_MINLOC = Handle(0x040000000000000b)
const GW_MAXLOC = Handle(0x040000000000000c)
const GW_OP_COMMUTATIVE = Int32(1)
const GW_OP_ANY_THREAD = Int32(2)
const GW_HALO_AXES = Int32(3)
const GW_HALO_X = Int32(1)
const GW_HALO_Y = Int32(2)
const GW_HALO_Z = Int32(4)
const GW_HALO_XYZ = Int32(7)
const GW_HALO_CORNERS = Int32(256)
const GW_HALO_ROW_MAJOR = Int32(512)
const GW_BOXES_ALLOW_HOLES = Int32(1)
const GW_ROUTE_NONE = Int32(0)
const GW_ROUTE_DIRECT = Int32(1)
const GW_ROUTE_PACKED = Int32(2)
const GW_ROUTE_STAGED = Int32(3)
const GW_SEND_AS_GIVEN = Int32(1)
const GW_RECV_AS_GIVEN = Int32(2)
const GW_PLAIN_MESSAGE = Int32(0)
const GW_PLAIN_MOVE = Int32(1)
const GW_PLAIN_REDUCE = Int32(2)
const GW_PLAIN_REDUCE_SCATTER = Int32(3)
const GW_PLAIN_IREDUCE = Int32(4)
const GW_PLAIN_IN_PLACE = Int32(1)
const GW_PLAIN_ON_HOST = Int32(2)
const GW_PLAIN_FROM_SELF = Int32(4)
const GW_PLAIN_NO_RESULT = Int32(8)

const PROTOTYPES = quote
    gw_version()::Int32
    gw_error_message()::Cstring
    gw_status_name(status::Int32)::Cstring
    gw_release(handle::Handle)::Int32
    gw_init(options::Ptr{InitOptions})::Int32
    gw_finalize()::Int32
    gw_state(state::Ptr{Int32})::Int32
    gw_thread_level(level::Ptr{Int32})::Int32
    gw_abort(comm::Comm, code::Int32)::Int32
    gw_prepare_environment()::Int32
    gw_configure(name::Cstring, value::Cstring)::Int32
    gw_query(key::Cstring, capacity::Int64, text::Ptr{UInt8})::Int32
    gw_device_count(count::Ptr{Int32})::Int32
    gw_device_select(device::Int32)::Int32
    gw_device_current(device::Ptr{Int32})::Int32
    gw_local_rank(rank::Ptr{Int32})::Int32
    gw_malloc(memory::Int32, bytes::Int64, pointer::Ptr{Ptr{Cvoid}})::Int32
    gw_free(memory::Int32, pointer::Ptr{Cvoid})::Int32
    gw_copy(to::Ptr{Cvoid}, from::Ptr{Cvoid}, bytes::Int64, stream::Stream)::Int32
    gw_stream_create(stream::Ptr{Stream})::Int32
    gw_stream_destroy(stream::Stream)::Int32
    gw_stream_synchronize(stream::Stream)::Int32
    gw_memory_query(pointer::Ptr{Cvoid}, memory::Ptr{Int32}, device::Ptr{Int32})::Int32
    gw_buffer_wrap(base::Ptr{Cvoid}, bytes::Int64, memory::Int32, device::Int32, owner::UInt64,
        callback::Ptr{Cvoid}, buffer::Ptr{Handle})::Int32
    gw_owners_collect(capacity::Int64, owners::Ptr{UInt64}, count::Ptr{Int64})::Int32
    gw_view_dense(base::Ptr{Cvoid}, type::Int64, axes::Int32, extent::Ptr{Int64},
        view::Ptr{View})::Int32
    gw_view_slice(view::Ptr{View}, axis::Int32, first::Int64, count::Int64, step::Int64)::Int32
    gw_comm_rank(comm::Comm, rank::Ptr{Int32})::Int32
    gw_comm_size(comm::Comm, size::Ptr{Int32})::Int32
    gw_comm_dup(comm::Comm, copy::Ptr{Handle})::Int32
    gw_comm_split(comm::Comm, color::Int32, key::Int32, part::Ptr{Handle})::Int32
    gw_comm_split_node(comm::Comm, key::Int32, node::Ptr{Handle})::Int32
    gw_comm_set_reproducible(comm::Comm, enabled::Int32)::Int32
    gw_comm_reproducible(comm::Comm, enabled::Ptr{Int32})::Int32
    gw_comm_set_protocol(comm::Comm, protocol::Int32)::Int32
    gw_comm_refuse(comm::Comm, blocking::Int32, status::Int32, message::Cstring)::Int32
    gw_comm_compare(a::Comm, b::Comm, relation::Ptr{Int32})::Int32
    gw_comm_from_fortran(handle::Int32, adoption::Int32, comm::Ptr{Handle})::Int32
    gw_comm_to_fortran(comm::Comm, handle::Ptr{Int32})::Int32
    gw_mpi_constants(proc_null::Ptr{Int32}, any_source::Ptr{Int32}, any_tag::Ptr{Int32})::Int32
    gw_op_from_fortran(handle::Int32, op::Ptr{Handle})::Int32
    gw_comm_call_errhandler(comm::Comm, status::Int32, message::Cstring)::Int32
    gw_dims_create(ranks::Int32, axes::Int32, dims::Ptr{Int32})::Int32
    gw_cart_create(comm::Comm, axes::Int32, dims::Ptr{Int32}, periodic::Ptr{Int32}, reorder::Int32,
        cart::Ptr{Handle})::Int32
    gw_cart_axes(comm::Comm, axes::Ptr{Int32})::Int32
    gw_cart_get(cart::Comm, axes::Int32, dims::Ptr{Int32}, periodic::Ptr{Int32},
        coords::Ptr{Int32})::Int32
    gw_cart_coords(cart::Comm, rank::Int32, axes::Int32, coords::Ptr{Int32})::Int32
    gw_cart_rank(cart::Comm, axes::Int32, coords::Ptr{Int32}, rank::Ptr{Int32})::Int32
    gw_cart_shift(cart::Comm, axis::Int32, step::Int32, source::Ptr{Int32}, dest::Ptr{Int32})::Int32
    gw_cart_sub(cart::Comm, axes::Int32, keep::Ptr{Int32}, sub::Ptr{Handle})::Int32
    gw_topo_test(comm::Comm, topology::Ptr{Int32})::Int32
    gw_dist_graph_create_adjacent(comm::Comm, indegree::Int32, sources::Ptr{Int32},
        source_weights::Ptr{Int32}, outdegree::Int32, dests::Ptr{Int32}, dest_weights::Ptr{Int32},
        reorder::Int32, graph::Ptr{Handle})::Int32
    gw_dist_graph_neighbors_count(graph::Comm, indegree::Ptr{Int32}, outdegree::Ptr{Int32},
        weighted::Ptr{Int32})::Int32
    gw_dist_graph_neighbors(graph::Comm, max_sources::Int32, sources::Ptr{Int32},
        source_weights::Ptr{Int32}, max_dests::Int32, dests::Ptr{Int32},
        dest_weights::Ptr{Int32})::Int32
    gw_send(send::Ptr{View}, dest::Int32, tag::Int32, comm::Comm, stream::Stream)::Int32
    gw_ssend(send::Ptr{View}, dest::Int32, tag::Int32, comm::Comm, stream::Stream)::Int32
    gw_recv(recv::Ptr{View}, source::Int32, tag::Int32, comm::Comm, stream::Stream,
        envelope::Ptr{Status})::Int32
    gw_sendrecv(send::Ptr{View}, dest::Int32, send_tag::Int32, recv::Ptr{View}, source::Int32,
        recv_tag::Int32, comm::Comm, stream::Stream, envelope::Ptr{Status})::Int32
    gw_probe(source::Int32, tag::Int32, comm::Comm, envelope::Ptr{Status})::Int32
    gw_iprobe(source::Int32, tag::Int32, comm::Comm, found::Ptr{Int32},
        envelope::Ptr{Status})::Int32
    gw_mprobe(source::Int32, tag::Int32, comm::Comm, message::Ptr{Handle},
        envelope::Ptr{Status})::Int32
    gw_improbe(source::Int32, tag::Int32, comm::Comm, found::Ptr{Int32}, message::Ptr{Handle},
        envelope::Ptr{Status})::Int32
    gw_mrecv(recv::Ptr{View}, message::Ptr{Handle}, stream::Stream, envelope::Ptr{Status})::Int32
    gw_imrecv(recv::Ptr{View}, message::Ptr{Handle}, stream::Stream, request::Ptr{Handle})::Int32
    gw_wait(request::Ptr{Handle}, envelope::Ptr{Status})::Int32
    gw_test(request::Ptr{Handle}, done::Ptr{Int32}, envelope::Ptr{Status})::Int32
    gw_waitany(count::Int64, requests::Ptr{Handle}, index::Ptr{Int64}, envelope::Ptr{Status})::Int32
    gw_testany(count::Int64, requests::Ptr{Handle}, done::Ptr{Int32}, index::Ptr{Int64},
        envelope::Ptr{Status})::Int32
    gw_waitsome(count::Int64, requests::Ptr{Handle}, completed::Ptr{Int64}, indices::Ptr{Int64},
        envelopes::Ptr{Status}, envelope_size::Int64)::Int32
    gw_testsome(count::Int64, requests::Ptr{Handle}, completed::Ptr{Int64}, indices::Ptr{Int64},
        envelopes::Ptr{Status}, envelope_size::Int64)::Int32
    gw_waitall(count::Int64, requests::Ptr{Handle}, envelopes::Ptr{Status},
        envelope_size::Int64)::Int32
    gw_testall(count::Int64, requests::Ptr{Handle}, done::Ptr{Int32}, envelopes::Ptr{Status},
        envelope_size::Int64)::Int32
    gw_cancel(request::Handle)::Int32
    gw_request_state(request::Handle, active::Ptr{Int32}, done::Ptr{Int32})::Int32
    gw_progress()::Int32
    gw_barrier(comm::Comm, stream::Stream)::Int32
    gw_bcast(view::Ptr{View}, root::Int32, comm::Comm, stream::Stream)::Int32
    gw_gather(send::Ptr{View}, recv::Ptr{View}, root::Int32, comm::Comm, stream::Stream)::Int32
    gw_gatherv(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64},
        root::Int32, comm::Comm, stream::Stream)::Int32
    gw_scatter(send::Ptr{View}, recv::Ptr{View}, root::Int32, comm::Comm, stream::Stream)::Int32
    gw_scatterv(send::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64}, recv::Ptr{View},
        root::Int32, comm::Comm, stream::Stream)::Int32
    gw_allgather(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream)::Int32
    gw_allgatherv(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64},
        comm::Comm, stream::Stream)::Int32
    gw_alltoall(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream)::Int32
    gw_alltoallv(send::Ptr{View}, send_counts::Ptr{Int64}, send_starts::Ptr{Int64}, recv::Ptr{View},
        recv_counts::Ptr{Int64}, recv_starts::Ptr{Int64}, comm::Comm, stream::Stream)::Int32
    gw_alltoallw(sends::Ptr{View}, recvs::Ptr{View}, view_size::Int64, comm::Comm,
        stream::Stream)::Int32
    gw_neighbor_allgather(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream)::Int32
    gw_neighbor_allgatherv(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64},
        comm::Comm, stream::Stream)::Int32
    gw_neighbor_alltoall(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream)::Int32
    gw_neighbor_alltoallv(send::Ptr{View}, send_counts::Ptr{Int64}, send_starts::Ptr{Int64},
        recv::Ptr{View}, recv_counts::Ptr{Int64}, recv_starts::Ptr{Int64}, comm::Comm,
        stream::Stream)::Int32
    gw_op_create(var"function"::Ptr{Cvoid}, context::Ptr{Cvoid}, type::Int64, flags::Int32,
        owner::UInt64, callback::Ptr{Cvoid}, op::Ptr{Handle})::Int32
    gw_reduce(send::Ptr{View}, recv::Ptr{View}, op::Handle, root::Int32, comm::Comm,
        stream::Stream)::Int32
    gw_allreduce(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm, stream::Stream)::Int32
    gw_reduce_scatter(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, op::Handle, comm::Comm,
        stream::Stream)::Int32
    gw_scan(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm, stream::Stream)::Int32
    gw_exscan(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm, stream::Stream)::Int32
    gw_isend(send::Ptr{View}, dest::Int32, tag::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_irecv(recv::Ptr{View}, source::Int32, tag::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_isendrecv(send::Ptr{View}, dest::Int32, send_tag::Int32, recv::Ptr{View}, source::Int32,
        recv_tag::Int32, comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_ibarrier(comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_ibcast(view::Ptr{View}, root::Int32, comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_igather(send::Ptr{View}, recv::Ptr{View}, root::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_igatherv(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64},
        root::Int32, comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_iscatter(send::Ptr{View}, recv::Ptr{View}, root::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_iscatterv(send::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64}, recv::Ptr{View},
        root::Int32, comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_iallgather(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_iallgatherv(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64},
        comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_ialltoall(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_ialltoallv(send::Ptr{View}, send_counts::Ptr{Int64}, send_starts::Ptr{Int64},
        recv::Ptr{View}, recv_counts::Ptr{Int64}, recv_starts::Ptr{Int64}, comm::Comm,
        stream::Stream, request::Ptr{Handle})::Int32
    gw_ialltoallw(sends::Ptr{View}, recvs::Ptr{View}, view_size::Int64, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_ireduce(send::Ptr{View}, recv::Ptr{View}, op::Handle, root::Int32, comm::Comm,
        stream::Stream, request::Ptr{Handle})::Int32
    gw_iallreduce(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_ireduce_scatter(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, op::Handle, comm::Comm,
        stream::Stream, request::Ptr{Handle})::Int32
    gw_iscan(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_iexscan(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_issend(send::Ptr{View}, dest::Int32, tag::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_ineighbor_alltoallv(send::Ptr{View}, send_counts::Ptr{Int64}, send_starts::Ptr{Int64},
        recv::Ptr{View}, recv_counts::Ptr{Int64}, recv_starts::Ptr{Int64}, comm::Comm,
        stream::Stream, request::Ptr{Handle})::Int32
    gw_ineighbor_alltoall(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_ineighbor_allgather(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_ineighbor_allgatherv(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64},
        starts::Ptr{Int64}, comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_send_enqueue(send::Ptr{View}, dest::Int32, tag::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_recv_enqueue(recv::Ptr{View}, source::Int32, tag::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_sendrecv_enqueue(send::Ptr{View}, dest::Int32, send_tag::Int32, recv::Ptr{View},
        source::Int32, recv_tag::Int32, comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_barrier_enqueue(comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_bcast_enqueue(view::Ptr{View}, root::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_gather_enqueue(send::Ptr{View}, recv::Ptr{View}, root::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_gatherv_enqueue(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64},
        root::Int32, comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_scatter_enqueue(send::Ptr{View}, recv::Ptr{View}, root::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_scatterv_enqueue(send::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64}, recv::Ptr{View},
        root::Int32, comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_allgather_enqueue(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_allgatherv_enqueue(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64},
        comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_alltoall_enqueue(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_alltoallv_enqueue(send::Ptr{View}, send_counts::Ptr{Int64}, send_starts::Ptr{Int64},
        recv::Ptr{View}, recv_counts::Ptr{Int64}, recv_starts::Ptr{Int64}, comm::Comm,
        stream::Stream, request::Ptr{Handle})::Int32
    gw_alltoallw_enqueue(sends::Ptr{View}, recvs::Ptr{View}, view_size::Int64, comm::Comm,
        stream::Stream, request::Ptr{Handle})::Int32
    gw_reduce_enqueue(send::Ptr{View}, recv::Ptr{View}, op::Handle, root::Int32, comm::Comm,
        stream::Stream, request::Ptr{Handle})::Int32
    gw_allreduce_enqueue(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_reduce_scatter_enqueue(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, op::Handle,
        comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_scan_enqueue(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_exscan_enqueue(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_ssend_enqueue(send::Ptr{View}, dest::Int32, tag::Int32, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_neighbor_alltoallv_enqueue(send::Ptr{View}, send_counts::Ptr{Int64}, send_starts::Ptr{Int64},
        recv::Ptr{View}, recv_counts::Ptr{Int64}, recv_starts::Ptr{Int64}, comm::Comm,
        stream::Stream, request::Ptr{Handle})::Int32
    gw_neighbor_alltoall_enqueue(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_neighbor_allgather_enqueue(send::Ptr{View}, recv::Ptr{View}, comm::Comm, stream::Stream,
        request::Ptr{Handle})::Int32
    gw_neighbor_allgatherv_enqueue(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64},
        starts::Ptr{Int64}, comm::Comm, stream::Stream, request::Ptr{Handle})::Int32
    gw_send_init(send::Ptr{View}, dest::Int32, tag::Int32, comm::Comm, request::Ptr{Handle})::Int32
    gw_recv_init(recv::Ptr{View}, source::Int32, tag::Int32, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_sendrecv_init(send::Ptr{View}, dest::Int32, send_tag::Int32, recv::Ptr{View}, source::Int32,
        recv_tag::Int32, comm::Comm, request::Ptr{Handle})::Int32
    gw_barrier_init(comm::Comm, request::Ptr{Handle})::Int32
    gw_bcast_init(view::Ptr{View}, root::Int32, comm::Comm, request::Ptr{Handle})::Int32
    gw_gather_init(send::Ptr{View}, recv::Ptr{View}, root::Int32, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_gatherv_init(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64},
        root::Int32, comm::Comm, request::Ptr{Handle})::Int32
    gw_scatter_init(send::Ptr{View}, recv::Ptr{View}, root::Int32, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_scatterv_init(send::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64}, recv::Ptr{View},
        root::Int32, comm::Comm, request::Ptr{Handle})::Int32
    gw_allgather_init(send::Ptr{View}, recv::Ptr{View}, comm::Comm, request::Ptr{Handle})::Int32
    gw_allgatherv_init(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, starts::Ptr{Int64},
        comm::Comm, request::Ptr{Handle})::Int32
    gw_alltoall_init(send::Ptr{View}, recv::Ptr{View}, comm::Comm, request::Ptr{Handle})::Int32
    gw_alltoallv_init(send::Ptr{View}, send_counts::Ptr{Int64}, send_starts::Ptr{Int64},
        recv::Ptr{View}, recv_counts::Ptr{Int64}, recv_starts::Ptr{Int64}, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_alltoallw_init(sends::Ptr{View}, recvs::Ptr{View}, view_size::Int64, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_reduce_init(send::Ptr{View}, recv::Ptr{View}, op::Handle, root::Int32, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_allreduce_init(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_reduce_scatter_init(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64}, op::Handle,
        comm::Comm, request::Ptr{Handle})::Int32
    gw_scan_init(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_exscan_init(send::Ptr{View}, recv::Ptr{View}, op::Handle, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_ssend_init(send::Ptr{View}, dest::Int32, tag::Int32, comm::Comm, request::Ptr{Handle})::Int32
    gw_neighbor_alltoallv_init(send::Ptr{View}, send_counts::Ptr{Int64}, send_starts::Ptr{Int64},
        recv::Ptr{View}, recv_counts::Ptr{Int64}, recv_starts::Ptr{Int64}, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_neighbor_alltoall_init(send::Ptr{View}, recv::Ptr{View}, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_neighbor_allgather_init(send::Ptr{View}, recv::Ptr{View}, comm::Comm,
        request::Ptr{Handle})::Int32
    gw_neighbor_allgatherv_init(send::Ptr{View}, recv::Ptr{View}, counts::Ptr{Int64},
        starts::Ptr{Int64}, comm::Comm, request::Ptr{Handle})::Int32
    gw_start(persistent::Handle, stream::Stream)::Int32
    gw_run(persistent::Handle, stream::Stream, envelope::Ptr{Status})::Int32
    gw_startall(count::Int64, persistent::Ptr{Handle}, stream::Stream)::Int32
    gw_enqueue(persistent::Handle, stream::Stream, request::Ptr{Handle})::Int32
    gw_rebind(persistent::Handle, count::Int64, from::Ptr{View}, to::Ptr{View},
        view_size::Int64)::Int32
    gw_exchange_init(count::Int64, links::Ptr{RawLink}, link_size::Int64, tag::Int32, comm::Comm,
        plan::Ptr{Handle})::Int32
    gw_combine_init(count::Int64, links::Ptr{RawLink}, link_size::Int64, op::Handle, tag::Int32,
        comm::Comm, plan::Ptr{Handle})::Int32
    gw_halo_init(count::Int64, fields::Ptr{RawField}, field_size::Int64, flags::Int32, tag::Int32,
        cart::Comm, plan::Ptr{Handle})::Int32
    gw_halo_update(count::Int64, fields::Ptr{RawField}, field_size::Int64, flags::Int32, cart::Comm,
        stream::Stream)::Int32
    gw_redistribute_init(count::Int64, have::Ptr{RawBox}, want::Ptr{RawBox}, box_size::Int64,
        period_axes::Int32, period::Ptr{Int64}, flags::Int32, tag::Int32, comm::Comm,
        plan::Ptr{Handle})::Int32
    gw_heap_create(comm::Comm, memory::Int32, bytes::Int64, heap::Ptr{Handle})::Int32
    gw_heap_allocate(heap::Heap, bytes::Int64, base::Ptr{Ptr{Cvoid}}, buffer::Ptr{Handle})::Int32
    gw_heap_address(heap::Heap, var"local"::Ptr{Cvoid}, rank::Int32,
        address::Ptr{Ptr{Cvoid}})::Int32
    gw_heap_get_context(heap::Heap, context::Ptr{HeapContext})::Int32
    gw_put(var"local"::Ptr{View}, remote::Ptr{View}, rank::Int32, heap::Heap, stream::Stream)::Int32
    gw_get(var"local"::Ptr{View}, remote::Ptr{View}, rank::Int32, heap::Heap, stream::Stream)::Int32
    gw_put_signal(var"local"::Ptr{View}, remote::Ptr{View}, word::Ptr{UInt64}, value::UInt64,
        rank::Int32, heap::Heap, stream::Stream)::Int32
    gw_atomic_add(word::Ptr{UInt64}, value::Int64, rank::Int32, heap::Heap, stream::Stream)::Int32
    gw_signal_wait(word::Ptr{UInt64}, value::UInt64, heap::Heap, stream::Stream)::Int32
    gw_heap_fence(heap::Heap, stream::Stream)::Int32
    gw_heap_barrier(heap::Heap, stream::Stream)::Int32
    gw_route_last(send::Ptr{Int32}, recv::Ptr{Int32})::Int32
    gw_route_name(route::Int32)::Cstring
    gw_scratch_trim()::Int32
    gw_wire_datatype(datatype::UInt64, dense::Ptr{UInt64}, bytes::Ptr{Int64})::Int32
    gw_plain_wanted(wanted::Ptr{Int32})::Int32
    gw_plain_begin(name::Cstring, kind::Int32, flags::Int32, send::Ptr{Cvoid}, recv::Ptr{Cvoid},
        stream::Stream, wires::Ptr{Cvoid}, plain::Ptr{Handle})::Int32
    gw_plain_init(name::Cstring, kind::Int32, flags::Int32, send::Ptr{Cvoid}, recv::Ptr{Cvoid},
        wires::Ptr{Cvoid}, plain::Ptr{Handle})::Int32
    gw_plain_start(plain::Handle, stream::Stream)::Int32
    gw_plain_end(plain::Handle, bytes::Int64)::Int32
    gw_plain_usage(index::Int32, route::Ptr{Int32}, reason::Ptr{Ptr{UInt8}}, sides::Ptr{Int64},
        bytes::Ptr{Int64})::Int32
    gw_pack(side::Ptr{Cvoid}, packed::Ptr{View}, stream::Stream)::Int32
    gw_unpack(packed::Ptr{View}, side::Ptr{Cvoid}, stream::Stream)::Int32
end
