# shellcheck shell=bash
# What the CI scripts share. Their settings are GRADUS_* variables, listed in docs/ci.md.
set -euo pipefail

gradus=${GRADUS:-gradus}
remote=${GRADUS_REMOTE:-origin}
out=${GRADUS_OUT:-gradus-out}

die() {
  echo "${0##*/}: $*" >&2
  exit 2
}
trap 'die "failed: $BASH_COMMAND"' ERR # Status 1 is kept for a regression.

add_to_summary() {
  if [[ ${GRADUS_SUMMARY:-} ]]; then cat >>"$GRADUS_SUMMARY"; else cat; fi
}

# Merge bases and the order of commits need the whole past, and CI clones only its tip.
fetch_whole_past() {
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    git fetch --quiet --unshallow -- "$remote"
  fi
}

# compare_head_with REVISION [OPTION...]: writes $out/comparison.json, and sets `finding` to 1 if
# a benchmark is slower or failed.
compare_head_with() {
  local old=$1 arguments
  shift
  [[ ${GRADUS_BUILD:-} && ${GRADUS_PROGRAM:-} ]] || die "set GRADUS_BUILD and GRADUS_PROGRAM"
  read -rd '' -a arguments <<<"${GRADUS_ARGUMENTS:-}" || true
  mkdir -p -- "$out"
  finding=0
  "$gradus" compare "$old" HEAD "--build=$GRADUS_BUILD" "--program=$GRADUS_PROGRAM" \
    ${GRADUS_FILTER:+"--filter=$GRADUS_FILTER"} ${GRADUS_SHARD:+"--shard=$GRADUS_SHARD"} \
    ${GRADUS_THRESHOLD:+"--threshold=$GRADUS_THRESHOLD"} ${GRADUS_BUDGET:+"--budget=$GRADUS_BUDGET"} \
    "--json-out=$out/comparison.json" "$@" -- "${arguments[@]}" || finding=$?
  ((finding <= 1)) || die "the comparison could not be made"
}
