# The five cells of the evaluation published with NHTIO/ADK. See docs/reference/reproduce.md.
#
# `publishedModel` is a label and is never called. To measure answers, copy this file, give each cell
# a `model` (anthropic:MODEL or openai:MODEL), and run: bothways reproduce --config FILE
version: 1

cells:
  - name: constrained-edge
    window: 8192
    outputReserve: 512
    publishedModel: gemma4 e2b
    model:
  - name: control-low
    window: 32768
    outputReserve: 512
    publishedModel: gemma4 31b
    model:
  - name: control-high
    window: 131072
    outputReserve: 512
    publishedModel: gemma4 31b
    model:
  - name: reasoning
    window: 131072
    outputReserve: 4096
    publishedModel: kimi-k2.5
    model:
  - name: frontier
    window: 1048576
    outputReserve: 2048
    publishedModel: gemini flash
    model:

# The original had three.
judges: []
