#!/bin/bash
# usage: check_layers.sh FOLDER...
# Fails unless these are all the folders of src/, and each includes only from itself and those before it.
set -euo pipefail
find src -name '*.[ch]' -exec awk -v order="$*" '
    function complain(what) { print FILENAME ":" FNR ": " what; failed = 1 }
    BEGIN { count = split(order, names); for (i = 1; i <= count; i++) rank[names[i]] = i }
    FNR == 1 {
        split(FILENAME, path, "/")
        if (!(path[2] in rank)) { complain("its folder is not among LAYERS in mk/lint.mk"); nextfile }
    }
    /^ *# *include *"/ {
        split($0, quoted, "\"")
        split(quoted[2], included, "/")
        if (!(included[1] in rank) || rank[included[1]] > rank[path[2]])
            complain(path[2] "/ may not include " quoted[2])
    }
    END { exit failed }' {} +
