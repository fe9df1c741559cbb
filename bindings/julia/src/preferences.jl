# MPIPreferences.jl keeps its choices in the project's preferences, which Base can read without it.

const MPI_PREFERENCES = Base.UUID("3da0fdf6-3ccc-4f1b-acd9-58baa6c99267")

const MPI_JLLS = (
    "MPIABI_jll" => Base.UUID("b5ada748-db0f-5fc0-8972-9331c762740c"),
    "MPICH_jll" => Base.UUID("7cb0a576-ebde-5e09-9194-50597f1243b4"),
    "OpenMPI_jll" => Base.UUID("fe0851c0-eecd-5654-98d4-656369965a5c"),
)

"Load what must precede MPI, such as Cray's GPU transport, unless its switch is off."
function load_preloads(preferences::Dict{String,Any})
    switch = get(preferences, "preloads_env_switch", nothing)::Union{String,Nothing}
    switch === nothing || get(ENV, switch, "0") == "1" || return nothing
    for name in get(preferences, "preloads", String[])::Vector
        try
            Libdl.dlopen(name::String, Libdl.RTLD_LAZY | Libdl.RTLD_GLOBAL)
        catch err
            err isa ErrorException || rethrow()
            error("MPIPreferences lists $name under `preloads`, but it can't be loaded: $(err.msg)")
        end
    end
    return nothing
end

function jll_library(binary::String)
    remedy = "choose another MPI with MPIPreferences.use_system_binary() or GANGWAY_MPI_LIBRARY"
    for (name, uuid) in MPI_JLLS
        name == binary || continue
        package = Base.PkgId(uuid, name)
        Base.locate_package(package) === nothing &&
            error("MPIPreferences selects $binary, which is not installed; add it, or $remedy")
        return Base.invokelatest(getglobal, Base.require(package), :libmpi)::String
    end
    error("MPIPreferences selects $binary, but Gangway needs Open MPI, an MPICH or the standard ABI; $remedy")
end

"Act on the project's MPIPreferences, and return the MPI library that they name, or `nothing`."
function preferred_mpi()
    preferences = Base.get_preferences(MPI_PREFERENCES)
    load_preloads(preferences)
    binary = get(preferences, "binary", nothing)::Union{String,Nothing}
    (binary === nothing || !isempty(get(ENV, "GANGWAY_MPI_LIBRARY", ""))) && return nothing
    binary == "system" || return jll_library(binary)
    return get(preferences, "libmpi", nothing)::Union{String,Nothing}
end
