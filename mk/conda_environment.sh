#!/bin/bash
# usage: conda_environment.sh FOLDER PACKAGE...
# Installs conda-forge's packages in FOLDER, unless it has them. Without micromamba, what is on the PATH has to do.
set -euo pipefail
folder=$(realpath -m "$1")
shift

if [[ -x $folder/bin/python3 ]]; then
    exit 0
elif command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" ||
        { rm -f "$folder/bin/python3" && exit 1; }
else
    echo "There is no micromamba, so the python3 on the PATH must have: $*"
fi
