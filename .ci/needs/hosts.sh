# Fresh copies of the coding agents that test/hosts drives, at the versions that docs/gate.md names.
export FLOWJIG_TEST_HOSTS="${FLOWJIG_TEST_HOSTS:-${TMPDIR:-/tmp}/flowjig-hosts}"
mkdir -p "$FLOWJIG_TEST_HOSTS"
npm install --prefix "$FLOWJIG_TEST_HOSTS" --ignore-scripts --no-audit --no-fund --save-exact \
  @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 opencode-ai@1.19.5
