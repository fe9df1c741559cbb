# shellcheck shell=bash disable=SC2154 # ci/install sets prefix and scratch.
# The places that ci/install gets things from: apt, conda-forge, and other Debian releases.

# The last line that an installer prints is the advice that the user sees.
give_up() {
    echo "$*"
    exit 1
}

# sudo may ask for a password only where somebody can answer.
can_use_apt() {
    has apt-get && { ((EUID == 0)) || sudo -n true 2>/dev/null || { [[ -t 0 ]] && has sudo; }; }
}

apt_as_root() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -q -o DPkg::Lock::Timeout=300 "$@" </dev/null
}

# conda_create SPEC...: make $prefix a conda-forge environment.
conda_create() { conda_run create "$@"; }

# conda_run create|install ARGUMENT...
conda_run() {
    local conda action=$1
    shift
    for conda in micromamba mamba conda ''; do
        has "$conda" && break
    done
    [[ $conda ]] ||
        give_up "needs micromamba, mamba or conda on PATH; Miniforge installs them without root"
    "$conda" "$action" --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" ||
        give_up "$conda could not install $* from conda-forge"
}

# debian TOOL ARGUMENT...: run apt-get or apt-cache on newer Debian releases. It has a state of its
# own, so it needs no root and leaves the system's alone. DEBIAN_ARCHITECTURE picks a foreign one.
debian() {
    local state=$scratch/apt${DEBIAN_ARCHITECTURE-} tool=$1
    shift
    [[ -z ${DEBIAN_ARCHITECTURE-} ]] || set -- -o APT::Architecture="$DEBIAN_ARCHITECTURE" \
        -o APT::Architectures="$DEBIAN_ARCHITECTURE" "$@"
    "$tool" -q -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts=- \
        -o Dir::Etc::preferences=- -o Dir::Etc::preferencesparts=- \
        -o Dir::State::lists="$state/lists" -o Dir::State::status=/dev/null \
        -o Dir::Cache="$state/cache" -o Dir::Cache::pkgcache=pkgcache.bin \
        -o Acquire::Languages=none -o Acquire::Retries=3 "$@"
}

debian_update() {
    local state=$scratch/apt${DEBIAN_ARCHITECTURE-} keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror suite
    [[ -e $state/updated ]] && return
    has apt-get || give_up "needs apt-get, to fetch files from Debian"
    [[ -e $keyring ]] || give_up "needs the package debian-archive-keyring"
    mirror=${DEBIAN_MIRROR:-$(debian_mirror)}
    [[ $mirror ]] || give_up "apt knows no Debian mirror; run apt-get update, or set DEBIAN_MIRROR"
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    {
        echo "deb-src [signed-by=$keyring] $mirror trixie main"
        for suite in trixie sid experimental; do
            echo "deb [signed-by=$keyring] $mirror $suite main"
        done
    } >"$state/sources.list"
    # A mirror may lack a release that we turn out not to need.
    debian apt-get update || true
    touch "$state/updated"
}

debian_mirror() {
    # shellcheck disable=SC2016 # apt's own syntax.
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1
}

# debian_version PACKAGE PREFIX Packages|Sources: the newest version that starts with PREFIX.
debian_version() {
    debian apt-cache madison "$1" |
        awk -v prefix="$2" -v list="$3" '$NF == list && index($3, prefix) == 1 { print $3; exit }'
}

# debian_unpack PACKAGE PREFIX FOLDER: unpack that version, without installing it.
debian_unpack() {
    local version
    debian_update
    version=$(debian_version "$1" "$2" Packages)
    [[ $version ]] || give_up "the Debian mirror has no $1 $2*"
    mkdir -p "$3"
    (cd "$3" && debian apt-get download "$1=$version")
    dpkg-deb --extract "$3"/*.deb "$3"
}

# debian_source PACKAGE PREFIX FOLDER: unpack the upstream source of that version, without patches.
debian_source() {
    local version
    debian_update
    version=$(debian_version "$1" "$2" Sources)
    [[ $version ]] || give_up "the Debian mirror has no source of $1 $2*"
    mkdir -p "$3"
    (cd "$scratch" && debian apt-get source --download-only "$1=$version")
    tar -xf "$scratch/$1"_*.orig.tar.?z* -C "$3" --strip-components=1
}
