#!/bin/bash
# usage: check_exports.sh HEADER SHARED_LIBRARY STATIC_LIBRARY
# Fails unless each library exports exactly the calls that the header declares.
set -euo pipefail
declared=$(sed -n 's/^BOLO_API [^(]*[ *]\([a-z0-9_]*\)(.*/\1/p' "$1" | sort)

compare() {
    diff --label "$header" --label "$1" -U0 <(echo "$declared") \
        <("${NM:-nm}" "$2" --defined-only "$1" | awk 'NF == 3 { print $3 }' | sort)
}
header=$1
compare "$2" --dynamic
compare "$3" --extern-only
