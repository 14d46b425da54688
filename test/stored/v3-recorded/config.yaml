# The replies in recording.jsonl came from a scripted server.
version: 1
paths: sessions.jsonl
strategies: [compact-rolling, tail]
windows: [400]
outputReserve: 50
