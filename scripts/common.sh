# common.sh - What the scripts share. Sourcing it moves to the root of the project.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

readonly BUILD_PACKAGES=(
    g++ gcc cmake ninja-build pkg-config tzdata libgmp-dev libmd-dev libmimalloc-dev libpcre2-dev
    librdkafka-dev librocksdb-dev libutf8proc-dev libxxhash-dev libzstd-dev zlib1g-dev
    libcrypt-dev libcurl4-openssl-dev libedit-dev libhttp-parser-dev libnghttp2-dev libssl-dev
    libuv1-dev
)
# shellcheck disable=SC2034 # The scripts that source this use it.
readonly TEST_PYTHON_PACKAGES=(
    'confluent-kafka[avro,json,protobuf]' grpcio-tools h2 ksqldb prometheus-client pyte pytest
    pytest-xdist selenium websockets
)
readonly VENV=build/venv
readonly JAVASCRIPT=build/javascript

failed_steps=()

# in_turn LOCK COMMAND...: runs a command while no other script runs one under the same lock.
in_turn() {
    mkdir -p build
    (flock 9 && "${@:2}") 9>"build/$1.lock"
}

is_installed() {
    local states # One line for each architecture.
    states=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) &&
        grep -qx installed <<<"$states"
}

install_packages() {
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable third-party source fails the update, yet the packages may well be found.
    "${apt[@]}" update >&2 || echo "Going on with the package lists at hand." >&2
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# need_packages NAME...: installs the Debian packages that are missing. Elsewhere it lists them.
need_packages() {
    if command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
        in_turn packages install_packages "$@"
    else
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
    fi
}

install_python_packages() {
    "$VENV/bin/python" -m pip --version &>/dev/null || python3 -m venv --clear "$VENV"
    "$VENV/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint scripts/python-versions.txt "$@"
}

# need_python NAME...: installs Python packages in $VENV, at their pinned versions.
need_python() {
    need_packages python3 python3-venv
    in_turn python install_python_packages "$@"
}

install_javascript_packages() {
    cmp --quiet {scripts/javascript,"$JAVASCRIPT/installed"}/package-lock.json && return
    mkdir -p "$JAVASCRIPT/installed"
    cp scripts/javascript/package{,-lock}.json "$JAVASCRIPT"
    npm ci --prefix "$JAVASCRIPT" --ignore-scripts --no-audit --no-fund --loglevel=error &&
        cp scripts/javascript/package-lock.json "$JAVASCRIPT/installed"
}

# need_javascript: installs the packages of scripts/javascript in $JAVASCRIPT, unless they are there.
need_javascript() {
    command -v npm >/dev/null || need_packages npm
    in_turn javascript install_javascript_packages >/dev/null
}

# configure PRESET [CMAKE_OPTION]...: sets up build/PRESET, and speaks only of problems.
configure() {
    need_packages "${BUILD_PACKAGES[@]}"
    cmake --preset "$@" >/dev/null
}

# step TITLE COMMAND...: runs one check. A failure is remembered, so that the others still run.
step() {
    local title=$1 TIMEFORMAT='%0R s, with %0U s of user and %0S s of system time'
    shift
    printf '\n== %s\n' "$title"
    if ! time "$@"; then
        echo "FAILED"
        failed_steps+=("$title")
    fi
}

# Ends the script with the verdict on all its steps.
conclude() {
    if ((${#failed_steps[@]} > 0)); then
        printf '\nThese failed:\n'
        printf '  %s\n' "${failed_steps[@]}"
        exit 1
    fi
    printf '\nEverything passed.\n'
}
