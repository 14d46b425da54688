# The replies in cache/ and run/ came from a scripted server.
version: 1
paths: sessions.jsonl
strategies: [none, tail]
reader: openai:scripted
judges: openai:scripted
models:
  openai:scripted:
    baseUrl: http://127.0.0.1:43221/v1
cacheDir: cache
