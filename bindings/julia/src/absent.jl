# What Gangway leaves to MPI.jl. After a swap of the import, these names say where to turn.

@noinline left_to_mpi(name::String, what::String) = error("""
    Gangway has no $name: it leaves $what to MPI.jl. Load both, as in `import Gangway, MPI`, and \
    call MPI.$name. MPI.jl's calls take Gangway's communicators, and `MPI.Comm(comm)` converts one.""")

module File end
module Types end

"As much of `MPI.API` as passing a communicator to Fortran takes."
module API
using ..Gangway: Comm_c2f as MPI_Comm_c2f, Comm_f2c as MPI_Comm_f2c
end

for (place, what, names) in (
    (File, "files", (:open, :close, :set_view!, :sync, :read!, :read_all!, :read_at!, :read_at_all!,
        :write, :write_all, :write_at, :write_at_all)),
    (Types, "derived datatypes", (:create_contiguous, :create_vector, :create_hvector,
        :create_subarray, :create_struct, :create_resized, :commit!, :duplicate)),
    (Gangway, "derived datatypes", (:Datatype,)),
    (Gangway, "windows", (:Win_create, :Win_create_dynamic, :Win_allocate_shared)),
    (Gangway, "groups", (:Comm_group, :Comm_create, :Comm_create_group)),
    (Gangway, "intercommunicators", (:Comm_spawn, :Comm_get_parent, :Intercomm_merge)),
    (Gangway, "error handlers", (:get_errorhandler, :set_errorhandler!)),
    (Gangway, "hints and attributes", (:Info, :universe_size, :tag_ub)),
    (Gangway, "launching", (:mpiexec,)),
), name in names
    whole = place === Gangway ? string(name) : "$(nameof(place)).$name"
    @eval place $name(arguments...; keywords...) = $left_to_mpi($whole, $what)
end
