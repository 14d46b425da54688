# Copy to .github/workflows/. It assumes that bothways is a dev dependency of your project, that the
# compaction prompt is prompts/compaction.md, and that recorded sessions are in evals/sessions.
name: Compaction gate

on:
  pull_request:
    paths: [prompts/compaction.md]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The old prompt is read from the base commit.
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci

      # A later push to the pull request then pays only for the new prompt.
      - uses: actions/cache/restore@v4
        with:
          path: .bothways-cache
          key: bothways-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: bothways-

      - name: Compare the prompt with the base branch's
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BASE: ${{ github.event.pull_request.base.sha }}
          MODEL: ${{ vars.BOTHWAYS_MODEL }} # anthropic:MODEL, the one that your agent compacts with
        run: >
          npx --no-install bothways gate evals/sessions
          --prompt prompts/compaction.md --against "git:$BASE"
          --summarizer "$MODEL" --reader "$MODEL" --max-cost 50 --out runs/gate

      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: .bothways-cache
          key: bothways-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: |
            runs/gate/gate.*
            runs/gate/report.html
