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
    timeout-minutes: 70
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # The old prompt is read from the base commit.
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: npm ci

      # A later push to the pull request then pays only for the new prompt.
      - uses: actions/cache/restore@v5
        with:
          path: .bothways-cache
          key: bothways-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: bothways-

      - name: Compare the prompt with the base branch's
        timeout-minutes: 60 # Less than the job's, so that the steps below still run.
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BASE: ${{ github.event.pull_request.base.sha }}
          MODEL: ${{ vars.BOTHWAYS_MODEL }} # anthropic:MODEL, the one that your agent compacts with
        # Give the window and the size of summary that your agent has.
        run: >
          npx --no-install bothways gate evals/sessions
          --prompt prompts/compaction.md --against "git:$BASE"
          --window 200000 --summary-tokens 3000
          --summarizer "$MODEL" --max-cost 50 --out runs/gate

      # Also after a timeout or a cancellation: the next run then goes on from the replies that were paid for.
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: .bothways-cache
          key: bothways-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: |
            runs/gate/gate.*
            runs/gate/report.html
