#!/usr/bin/env bash
# Fetch the history that `stilltrue impact` needs, and run it on the change. action.yml describes the inputs.
set -euo pipefail

stop() {
  echo "::error title=stilltrue::$1"
  exit 2
}

has_commit() {
  git rev-parse --quiet --verify --end-of-options "$1^{commit}" >/dev/null
}

cd "$GITHUB_WORKSPACE"
[ -n "$INPUT_BASE" ] || stop "This is no pull request. Name the branch or commit to compare with in the input 'base'."
[ -d "$INPUT_VAULT" ] || stop "The vault '$INPUT_VAULT' is no folder. Check the notes out first, and name them in the input 'vault'."
[ -e "$INPUT_PATH/.git" ] || stop "'$INPUT_PATH' is no git checkout. Run actions/checkout first, and name its folder in the input 'path'."

flags=(--vault "$(cd "$INPUT_VAULT" && pwd)")
case "$INPUT_FAIL" in
  true) flags+=(--exit-code) ;;
  false) ;;
  *) stop "The input 'fail' is '$INPUT_FAIL'. Give true or false." ;;
esac
case "$INPUT_SARIF" in
  "" | /*) sarif=$INPUT_SARIF ;;
  *) sarif=$PWD/$INPUT_SARIF ;;
esac

cd "$INPUT_PATH"
remedy="Check the input 'base', or give actions/checkout 'fetch-depth: 0'."
# A checkout has one commit by default. We need the fork from the base, and the commits that anchors are pinned to.
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin || stop "The history cannot be fetched. $remedy"
fi
if has_commit "refs/remotes/origin/$INPUT_BASE"; then
  base=refs/remotes/origin/$INPUT_BASE
elif has_commit "$INPUT_BASE"; then
  base=$INPUT_BASE
else
  git fetch --quiet --no-tags --no-recurse-submodules -- origin "$INPUT_BASE" || stop "'$INPUT_BASE' cannot be fetched. $remedy"
  base=$(git rev-parse FETCH_HEAD)
fi

impact=("${STILLTRUE:-stilltrue}" impact "$base...HEAD" --repos . "${flags[@]}")
status=0
"${impact[@]}" --github || status=$?
# Status 1 is a finding, and its log is wanted all the more.
if [ -n "$sarif" ] && [ "$status" -lt 2 ]; then
  mkdir -p "$(dirname "$sarif")"
  "${impact[@]}" --sarif >"$sarif" || status=$?
fi
exit "$status"
