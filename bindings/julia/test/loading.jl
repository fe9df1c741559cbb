# Finding the library, and the MPI that MPIPreferences names. One process, with no launcher.

include("support.jl")

"Run `body` with these MPIPreferences in a project at the front of the load path."
function with_preferences(body, settings)
    project = mktempdir()
    write(joinpath(project, "Project.toml"), "[extras]\nMPIPreferences = \"3da0fdf6-3ccc-4f1b-acd9-58baa6c99267\"\n")
    write(joinpath(project, "LocalPreferences.toml"), "[MPIPreferences]\n" * settings)
    pushfirst!(LOAD_PATH, project)
    body()
    popfirst!(LOAD_PATH)
end

loaded(name) = any(contains(name), dllist())

test("the package loads without the library, and then says how to build it") do
    @check !loaded("libgangway") && !Gangway.Initialized() && !Gangway.Finalized()
    withenv("GANGWAY_LIBRARY" => joinpath(mktempdir(), "absent.so")) do
        @check_throws "absent.so" Gangway.Init()
        @check_throws "running `make install" Gangway.Barrier(Gangway.COMM_WORLD)
    end
end

test("a library that is too old is refused") do
    old = joinpath(mktempdir(), "libold.so")
    source = IOBuffer("int gw_version(void) { return 100; }")
    run(pipeline(`gcc -shared -fPIC -x c - -o $old`; stdin = source))
    @check_throws "older than this package" withenv(Gangway.Init, "GANGWAY_LIBRARY" => old)
end

test("preferences that can't be met are named") do
    with_preferences("binary = \"MPItrampoline_jll\"") do
        @check_throws "needs Open MPI, an MPICH or the standard ABI" Gangway.Init()
    end
    with_preferences("binary = \"system\"\nlibmpi = \"libabsent_mpi\"") do
        @check_throws "libabsent_mpi" Gangway.Init()
    end
    with_preferences("preloads = [\"libabsent_gtl\"]\npreloads_env_switch = \"TEST_SWITCH\"") do
        @check_throws "libabsent_gtl" withenv(Gangway.Init, "TEST_SWITCH" => "1")
    end
end

test("a JLL's MPI is used, and preloads wait for their switch") do
    package = mkpath(joinpath(mktempdir(), "MPICH_jll", "src"))
    write(joinpath(package, "MPICH_jll.jl"), "__precompile__(false)\nmodule MPICH_jll\nconst libmpi = \"$(ARGS[1])\"\nend\n")
    write(joinpath(package, "..", "Project.toml"), "name = \"MPICH_jll\"\nuuid = \"7cb0a576-ebde-5e09-9194-50597f1243b4\"\n")
    push!(LOAD_PATH, dirname(package))
    with_preferences(Gangway.Init, "binary = \"MPICH_jll\"\npreloads = [\"libabsent_gtl\"]\npreloads_env_switch = \"TEST_SWITCH\"")
    @check Gangway.query("mpi.family") == "mpich"
end

finish()
