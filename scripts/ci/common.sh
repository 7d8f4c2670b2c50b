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

# A job that fails must not leave an earlier job's results to be taken for its own.
clear_results() { rm -f -- "$out"/{comparison.json,summary.md,junit.xml,report.html}; }

# Merge bases and the order of commits need the whole past, and CI clones only its tip.
fetch_whole_past() {
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    git fetch --quiet --unshallow -- "$remote"
  fi
}

# compare_head_with ROLE REVISION [OPTION...]: writes comparison.json and summary.md to $out, and
# sets `outcome` to the exit status of the comparison.
compare_head_with() {
  local role=$1 old=$2 arguments
  shift 2
  command -v "$gradus" >/dev/null || die "cannot find $gradus; put it on PATH, or set GRADUS"
  [[ ${GRADUS_BUILD:-} && ${GRADUS_PROGRAM:-} ]] || die "set GRADUS_BUILD and GRADUS_PROGRAM"
  read -rd '' -a arguments <<<"${GRADUS_ARGUMENTS:-}" || true
  mkdir -p -- "$out"
  outcome=0
  "$gradus" compare "$old" HEAD "--build=$GRADUS_BUILD" "--program=$GRADUS_PROGRAM" \
    ${GRADUS_FILTER:+"--filter=$GRADUS_FILTER"} ${GRADUS_SHARD:+"--shard=$GRADUS_SHARD"} \
    ${GRADUS_THRESHOLD:+"--threshold=$GRADUS_THRESHOLD"} ${GRADUS_BUDGET:+"--budget=$GRADUS_BUDGET"} \
    ${GRADUS_TOLERANCE:+"--tolerance=$GRADUS_TOLERANCE"} \
    "--json-out=$out/comparison.json" "--markdown-out=$out/summary.md" "$@" \
    -- "${arguments[@]}" || outcome=$?
  [[ -s $out/comparison.json ]] || die "could not compare HEAD ($(git rev-parse --short HEAD)) with ${old:0:12}, $role"
}
