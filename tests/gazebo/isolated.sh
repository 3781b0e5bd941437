#!/bin/bash
# usage: isolated.sh COMMAND...
# Runs it with no network but a loopback of its own, since Gazebo finds its peers by multicast. The programs in
# CONDA_PREFIX come first.
set -eo pipefail

if [[ $1 != --inside ]]; then
    as_root=()
    ((EUID == 0)) || as_root=(--map-root-user)
    exec unshare "${as_root[@]}" --net "$0" --inside "$@"
fi
shift
export PATH=${CONDA_PREFIX:+$CONDA_PREFIX/bin:}$PATH:/usr/sbin:/sbin GZ_IP=127.0.0.1
unset GZ_RELAY GZ_PARTITION
for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do
    # shellcheck source=/dev/null
    [[ ! -f $script ]] || source "$script"
done
ip link set lo up multicast on
ip route add 224.0.0.0/4 dev lo
exec "$@"
