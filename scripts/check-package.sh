#!/usr/bin/env bash
# Installs the package outside the checkout, from a tarball and from a git URL, and uses it as a user would.
# The git install takes what is committed.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

(cd "$checkout" && npx -y pnpm@10 pack --out "$scratch/bothways.tgz" >/dev/null)

for source in "$scratch/bothways.tgz" "git+file://$checkout"; do
  project=$(mktemp -d "$scratch/project-XXXX")
  cd "$project"
  echo '{ "private": true, "type": "module" }' >package.json
  npm install --no-audit --no-fund --loglevel=error "$source"

  npx --no-install bothways bench >output.txt
  grep -q 'The summaries are recorded' output.txt
  # Each figure of the README's table, with its interval.
  grep -oE '0\.[0-9]{2} \[0[^]]*\]' "$checkout/README.md" | while read -r figure; do grep -qF "$figure" output.txt; done
  test -s runs/*/summary.csv -a -s runs/*/report.html
  npx --no-install bothways reproduce --limit 1 --out reproduced >/dev/null
  if grep -q extractive runs/*/summary.csv reproduced/*/summary.csv; then exit 1; fi

  cp "$checkout"/examples/{agent-loop,people-first}.ts .
  npx --no-install bothways bench --limit 1 --strategies ./people-first.ts --out plugin >/dev/null
  grep -q '^people-first,' plugin/summary.csv
  echo 'export default (messages: object[]) => messages.slice(-1)' >last.ts
  npx --no-install bothways bench --limit 1 --strategies ./last.ts --out function >/dev/null
  grep -q '^last,' function/summary.csv
  cat >use.ts <<'TS'
import { bench, summarizeRun } from 'bothways'
import { resolveBudget } from 'bothways/core'
import { contextManager } from 'bothways/agent'
const manage = await contextManager({ format: 'openai', budget: 1000 })
const sent: { role: string }[] = await manage([{ role: 'user', content: 'Hello.' }])
const [first] = summarizeRun(await bench({ limit: 1, windows: [resolveBudget(8192)] }))
// @ts-expect-error: it would pass if the types were missing.
const wrong: string | undefined = first?.totalTokens
TS
  "$checkout/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2023 ./*.ts
  node --input-type=module -e "import { ranked } from 'bothways'; if (ranked.name !== 'ranked') process.exit(1)"

  # The agent's entry needs the tokenizer and the stemmer alone.
  find node_modules -mindepth 1 -maxdepth 1 ! -name bothways ! -name gpt-tokenizer ! -name stemmer -exec rm -rf {} +
  node --input-type=module <<'JS'
import { contextManager } from 'bothways/agent'
const manage = await contextManager({ format: 'openai', budget: 1000 })
const history = Array.from({ length: 201 }, (_, at) => ({ role: at % 2 ? 'assistant' : 'user', content: `Crate ${at} is packed.` }))
if (!(await manage(history))[0].content.startsWith('<quoted-history>')) process.exit(1)
JS

  # With every dependency gone, the core still has to load.
  find node_modules -mindepth 1 -maxdepth 1 ! -name bothways -exec rm -rf {} +
  rm -rf node_modules/bothways/node_modules
  node --input-type=module -e "import { resolveBudget } from 'bothways/core'; if (resolveBudget(100) !== 65) process.exit(1)"
  echo "The package works from ${source##*/}."
done
