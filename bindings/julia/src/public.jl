# The names that programs may use. Any other is internal, even if it has a docstring.

export UBuffer, VBuffer

# Each of these also stands for its other modes: see `mode_names`.
const PUBLIC_TRANSFERS = [
    :Send, :Ssend, :Recv!, :Sendrecv!,
    :Barrier, :Bcast!, :Gather!, :Gatherv!, :Scatter!, :Scatterv!,
    :Allgather!, :Allgatherv!, :Alltoall!, :Alltoallv!, :Alltoallw!,
    :Neighbor_allgather!, :Neighbor_allgatherv!, :Neighbor_alltoall!, :Neighbor_alltoallv!,
    :Reduce!, :Allreduce!, :Reduce_scatter!, :Scan!, :Exscan!,
]

const PUBLIC = [
    (name for transfer in PUBLIC_TRANSFERS for name in mode_names(transfer))...,

    # Start-up, settings and failures
    :Init, :Initialized, :Finalize, :Finalized, :add_finalize_hook!, :Abort, :Query_thread,
    :ThreadLevel, :THREAD_SINGLE, :THREAD_FUNNELED, :THREAD_SERIALIZED, :THREAD_MULTIPLE,
    :Get_processor_name, :Wtime, :Wtick, :library_version, :configure, :query, :last_routes,
    :GangwayError, :MPIError, :SUCCESS, :accelerate_mpi!,
    :MPI_LIBRARY, :MPI_LIBRARY_VERSION, :Get_library_version, :Is_thread_main,

    # Devices and streams
    :select_device, :device_count, :local_rank, :has_gpu, :has_rocm, :has_cuda, :trim_scratch,
    :synchronize, :enqueue_blocks, :STREAM_NONE, :STREAM_ALL,

    # Communicators
    :Comm, :COMM_WORLD, :COMM_SELF, :COMM_NULL, :ANY_SOURCE, :ANY_TAG, :PROC_NULL, :UNDEFINED,
    :free, :Comm_rank, :Comm_size, :Comm_dup, :Comm_split, :Comm_split_type, :COMM_TYPE_SHARED,
    :Comm_compare, :Comparison, :IDENT, :CONGRUENT, :SIMILAR, :UNEQUAL, :Comm_c2f, :Comm_f2c,
    :Comm_set_protocol, :Comm_set_reproducible, :Comm_reproducible,
    :Dims_create, :Cart_create, :Cartdim_get, :Cart_get, :Cart_coords, :Cart_rank, :Cart_shift,
    :Cart_sub, :Dist_graph_create, :Dist_graph_create_adjacent, :UNWEIGHTED, :WEIGHTS_EMPTY,
    :Dist_graph_neighbors_count, :Dist_graph_neighbors, :Dist_graph_neighbors!,

    # Buffers, and the calls that make their result or move objects
    :Buffer, :Buffer_send, :IN_PLACE, :storage,
    :Recv, :Bcast, :Gather, :Scatter, :Allgather, :Alltoall, :Neighbor_alltoall,
    :Reduce, :Allreduce, :Reduce_scatter, :Scan, :Exscan,
    :send, :isend, :recv, :bcast, :gather, :scatter,

    # Probes and statuses
    :Probe, :Iprobe, :Mprobe, :Improbe, :Message, :Mrecv!, :Imrecv!,
    :Status, :STATUS_ZERO, :Get_source, :Get_tag, :Get_error, :Get_count, :Test_cancelled,

    # Requests and plans
    :AbstractRequest, :Request, :UnsafeRequest, :REQUEST_NULL, :RequestSet, :isnull,
    :AbstractMultiRequest, :MultiRequest, :UnsafeMultiRequest,
    :Wait, :Waitall, :Waitany, :Waitsome, :Test, :Testall, :Testany, :Testsome, :Cancel!, :progress,
    :Start, :Startall, :Run, :Enqueue, :Rebind!, :Exchange_init, :Link, :Halo_init, :HaloField,
    :Update_halo!,
    :Redistribute_init, :Box,

    # Operators
    :Op, keys(OPERATORS)..., Symbol("@RegisterOp"),

    # The symmetric heap
    :Heap, :Heap_create, :Heap_allocate, :Heap_address, :Heap_fence, :Heap_barrier,
    :Put!, :Get!, :Put_signal!, :Atomic_add!, :Signal_wait,
    :HeapContext, :Heap_context, :peer_pointer,

    # Deprecated in MPI.jl: see legacy.jl
    :Wait!, :Waitall!, :Dims_create!,
]

VERSION >= v"1.11" && eval(Expr(:public, PUBLIC...))
