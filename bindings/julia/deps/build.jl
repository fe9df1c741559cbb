# What Pkg.add and Pkg.build run: build the library and the command in deps/usr.
using TOML

const PACKAGE = dirname(@__DIR__)
const SUBDIR = "bindings/julia"

"Say why, without a stack trace that would push that out of view."
function give_up(reason)
    println(stderr, reason)
    exit(1)
end

"Where Pkg took this package from, as the manifest of the build's environment has it."
function origin()
    manifest = TOML.parsefile(joinpath(dirname(Base.active_project()), "Manifest.toml"))
    entry = only(manifest["deps"]["Gangway"])
    haskey(entry, "repo-url") ||
        give_up("This copy of Gangway has no C sources and no git URL. Add it with " *
                "Pkg.add(url = ..., subdir = \"$SUBDIR\"), or set GANGWAY_LIBRARY.")
    return entry["repo-url"], entry["repo-rev"], entry["git-tree-sha1"]
end

# Pkg keeps only the package's folder, and records its tree but not its commit. The branch may have
# moved on since, and the library must be one that this package came with.
function fetch_sources(folder)
    url, revision, tree = origin()
    Sys.which("git") === nothing && give_up("Gangway can't be built: it needs git. Install that.")
    git = `git -C $folder`
    run(`git clone --quiet --mirror -- $url $folder/.git`)
    commits = readlines(`$git rev-list $revision --`)
    questions = IOBuffer(join("$commit:$SUBDIR\n" for commit in commits))
    trees = readlines(pipeline(`$git cat-file --batch-check`; stdin = questions))
    newest = findfirst(startswith(tree), trees)
    newest === nothing &&
        give_up("$revision at $url no longer holds this version of Gangway; run Pkg.update().")
    return run(pipeline(`$git archive $(commits[newest])`, `tar -x -C $folder`))
end

function build(sources)
    bundle = joinpath(sources, "ci", "packaging", "bundle")
    return success(run(ignorestatus(`bash $bundle $(joinpath(@__DIR__, "usr")) PYTHON=`))) || exit(1)
end

function main()
    above = dirname(dirname(PACKAGE))
    installed = isfile(joinpath(dirname(above), "lib", "libgangway.so.1"))
    if !isempty(get(ENV, "GANGWAY_LIBRARY", ""))
        println("Nothing is built, since GANGWAY_LIBRARY names a library.")
    elseif isfile(joinpath(above, "ci", "packaging", "bundle"))
        isfile(joinpath(above, "build", "lib", "libgangway.so.1")) || build(above)
    elseif !(installed && endswith(PACKAGE, "share/gangway/julia"))
        mktempdir() do folder
            fetch_sources(folder)
            build(folder)
        end
    end
end

main()
