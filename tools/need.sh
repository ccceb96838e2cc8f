#!/bin/sh
# usage: tools/need.sh [--python VERSION] VENV TOPIC...
#
# Provide what requirements/TOPIC.apt (Debian packages) and requirements/TOPIC.txt (Python packages) list.
# Debian and its descendants get their missing packages installed; any other system is told their names.
# The lists use only names that Debian 12, Debian 13 and Ubuntu 24.04 share.
# With --python, VENV gets that version of Python from conda-forge in place of the system's.
set -eu
cd "$(dirname "$0")/.."
python_version=
if [ "$1" = --python ]; then
    python_version=$2
    shift 2
fi
venv=$1
shift

listed() {
    suffix=$1
    shift
    for topic; do
        if [ -f "requirements/$topic.$suffix" ]; then
            sed -e 's/[[:space:]]*#.*//' -e '/^$/d' "requirements/$topic.$suffix"
        fi
    done | sort -u
}

has_header() {
    echo "#include <$2>" | "$1" -E - >/dev/null 2>&1
}

# Without dpkg, a package is judged by a command or a header that it brings.
has_package() {
    if command -v dpkg-query >/dev/null; then
        dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'
        return
    fi
    case $1 in
    avr-libc) has_header avr-gcc avr/pgmspace.h ;;
    libc6-dev) has_header gcc stdio.h ;;
    libc6-dev-powerpc-cross) has_header powerpc-linux-gnu-gcc stdio.h ;;
    libelf-dev) has_header gcc libelf.h ;;
    libnewlib-arm-none-eabi) has_header arm-none-eabi-gcc string.h ;;
    libsimavr-dev) has_header gcc simavr/sim_avr.h ;;
    libunicorn-dev) has_header gcc unicorn/unicorn.h ;;
    lib* | picolibc-* | arduino-core-avr) true ;; # nothing to look for; the step that needs one says so
    gcc-xtensa-lx106) command -v xtensa-lx106-elf-gcc ;;
    gcc-*) command -v "${1#gcc-}-gcc" ;;
    binutils) command -v readelf ;;
    ninja-build) command -v ninja ;;
    openssh-client) command -v ssh ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    qemu-system-misc) command -v qemu-system-xtensa ;;
    qemu-user) command -v qemu-ppc ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

is_like_debian() {
    grep -Eqs '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release
}

missing=
for package in $(listed apt "$@"); do
    has_package "$package" || missing="$missing $package"
done
if [ -n "$missing" ] && [ -z "${WATTLE_HAVE_PACKAGES:-}" ]; then
    if ! is_like_debian; then
        echo "Missing, by their names on Debian:$missing" >&2
        echo "Install this system's equivalents. To go on without them, set WATTLE_HAVE_PACKAGES=1." >&2
        exit 1
    fi
    as_root=
    if [ "$(id -u)" != 0 ]; then
        as_root=sudo
        if ! command -v sudo >/dev/null; then
            echo "As root, please run: apt-get install --no-install-recommends$missing" >&2
            exit 1
        fi
    fi
    echo "Installing with ${as_root:+sudo }apt-get:$missing"
    echo "This can take some minutes, and prints little."
    $as_root apt-get -qq update
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install \
        --no-install-recommends $missing >/dev/null
fi

if [ ! -x "$venv/bin/pip" ] && [ -n "$python_version" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "Python $python_version comes from conda-forge. Please install micromamba, which fetches it." >&2
        exit 1
    fi
    echo "Installing Python $python_version from conda-forge in $venv"
    micromamba create --quiet --yes --prefix "$venv" --channel conda-forge "python=$python_version" pip
elif [ ! -x "$venv/bin/pip" ]; then
    if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
        echo "The tests and the simulators need Python 3.10 or later as python3." >&2
        exit 1
    fi
    echo "Making a Python environment in $venv"
    python3 -m venv --clear "$venv"
fi
touch "$venv/installed"
wanted=$(listed txt "$@" | grep -vxFf "$venv/installed" || true)
if [ -n "$wanted" ]; then
    echo "Installing into $venv:" $wanted
    echo "$wanted" | PIP_ROOT_USER_ACTION=ignore "$venv/bin/pip" install --quiet --disable-pip-version-check \
        --requirement /dev/stdin
    # A pin replaces the older pin of its package, so that going back to that one installs it again.
    { echo "$wanted" && cat "$venv/installed"; } | awk -F'==[^;]*' '!seen[$1 $2]++' >"$venv/installed.new"
    mv "$venv/installed.new" "$venv/installed"
fi
