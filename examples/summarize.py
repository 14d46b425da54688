"""Summarises all but the newest messages when the budget is near. Run as 'exec:python3 summarize.py'."""
import json, sys, urllib.request

def ask(model, messages):
    body = json.dumps({"model": model["name"], "messages": messages}).encode()
    headers = {"Authorization": "Bearer " + model["apiKey"], "Content-Type": "application/json"}
    with urllib.request.urlopen(urllib.request.Request(model["baseUrl"] + "/chat/completions", body, headers)) as reply:
        return json.load(reply)["choices"][0]["message"]["content"]

def compact(messages, budget, prompt, model, **_):
    tokens = lambda part: len(json.dumps(part)) / 3.5
    start = cut = int(messages[0]["role"] == "system")
    room = budget - tokens(messages[:start])
    if tokens(messages[start:]) < 0.8 * room:
        return messages
    while cut < len(messages) and (tokens(messages[cut:]) > 0.3 * room or messages[cut]["role"] == "tool"):
        cut += 1
    summary = ask(model, messages[start:cut] + [{"role": "user", "content": prompt}])
    return messages[:start] + [{"role": "user", "content": "Summary so far:\n" + summary}] + messages[cut:]

for line in sys.stdin:
    print(json.dumps({"messages": compact(**json.loads(line))}), flush=True)
