#!/bin/bash
# usage: run_test.sh LOG SECONDS COMMAND...
# Runs one test program into LOG, shows it, and ends LOG with "passed failed skipped". Always succeeds, so that make
# goes on to the other programs. A program that is not a Check suite counts as one test.
set -uo pipefail
log=$1
seconds=$2
shift 2

mkdir -p "$(dirname "$log")"
timeout --kill-after=5 "$seconds" "$@" >"$log" 2>&1 </dev/null
status=$?

read -r count failures errors < <(sed -n 's/.*Checks: \([0-9]*\), Failures: \([0-9]*\), Errors:/\1 \2/p' "$log")
failed=$((${failures:-0} + ${errors:-0}))
skipped=$(grep -c '^skipped: ' "$log")
passed=$((${count:-$((status == 0))} - failed - skipped))
case $status in
0) verdict=ok ;;
124) verdict="FAILED by running out of time" ;;
*) verdict="FAILED with status $status" ;;
esac
# A crash, a time-out, or a leak reported after the last test.
((status != 0 && failed == 0)) && failed=1

details=$(if ((failed)); then cat "$log"; else grep '^skipped: ' "$log"; fi | sed 's/^/    /')
echo "${log%.log}: $verdict, $SECONDS s${details:+$'\n'}$details"
printf '\n%d %d %d\n' $((passed < 0 ? 0 : passed)) "$failed" "$skipped" >>"$log"
