"""A remote worker with nothing but Python's standard library. It waits out a restart of the server."""

import http.client
import json
import os
import sys
import threading
import time
import urllib.error
import urllib.request
from datetime import datetime

URL = os.environ["PUNCTUAL_URL"].rstrip("/") + "/graphql"
HEADERS = {"Authorization": "Bearer " + os.environ["PUNCTUAL_TOKEN"], "Content-Type": "application/json"}
PASSING = {"DATABASE_UNAVAILABLE", "JWKS_UNAVAILABLE", "INTERNAL_SERVER_ERROR"}

CLAIM = """mutation ($actions: [String!]!) { result: claimRuns(actions: $actions, wait: "20s") {
  claimed { lease leasedAt leaseExpiresAt action run { id input } } userErrors { message } } }"""
HEARTBEAT = """mutation ($lease: String!) { result: heartbeatRun(lease: $lease) {
  run { status } userErrors { message } } }"""
FINISH = """mutation ($lease: String!, $result: RunResultInput!) { result: finishRun(lease: $lease, result: $result) {
  userErrors { message } } }"""


def count_words(job, stop):
    """The work. One that takes long should look at `stop` now and then, as this wait does."""
    stop.wait(job.get("seconds", 0))
    return {"words": len(job["text"].split())}


ACTIONS = {"words.count": count_words}


class Refused(Exception):
    """The server has answered, and would answer the same again."""


def call(query, **variables):
    """Sends a mutation until the server answers it."""
    request = urllib.request.Request(URL, json.dumps({"query": query, "variables": variables}).encode(), HEADERS)
    pause = 0.1
    while True:
        try:
            with urllib.request.urlopen(request, timeout=30) as response:
                answer = json.load(response)
            errors = answer.get("errors") or answer["data"]["result"]["userErrors"]
            if not errors:
                return answer["data"]["result"]
            trouble = errors[0]["message"]
            if errors[0].get("extensions", {}).get("code") not in PASSING:
                raise Refused(trouble)
        except urllib.error.HTTPError as error:
            if error.code < 500 and error.code != 429:
                raise Refused(error.read().decode()) from None
            trouble = error
        except (OSError, http.client.HTTPException) as error:
            trouble = error
        print(f"Trying again: {trouble}", file=sys.stderr)
        time.sleep(pause)
        pause = min(2 * pause, 2)


def keep_lease(claim, stop):
    """Sends heartbeats until `stop` is set, and sets it when the run is cancelled or no longer ours."""
    start, end = (datetime.fromisoformat(claim[key].replace("Z", "+00:00")) for key in ("leasedAt", "leaseExpiresAt"))
    while not stop.wait((end - start).total_seconds() / 3):
        try:
            if call(HEARTBEAT, lease=claim["lease"])["run"]["status"] == "CANCELLING":
                stop.set()
        except Refused:
            stop.set()


def carry_out(claim):
    run, stop = claim["run"], threading.Event()
    print(f"Started {run['id']}", flush=True)
    threading.Thread(target=keep_lease, args=(claim, stop), daemon=True).start()
    try:
        output = ACTIONS[claim["action"]](run["input"], stop)
        # An output that is not JSON fails the attempt here, and not the worker below.
        json.dumps(output, allow_nan=False)
        result = {"cancelled": True} if stop.is_set() else {"succeeded": {"output": output}}
    except Exception as error:
        result = {"failed": {"type": type(error).__name__, "message": str(error) or repr(error)}}
    try:
        call(FINISH, lease=claim["lease"], result=result)
    except Refused as refusal:
        print(f"The result of {run['id']} was not taken: {refusal}", file=sys.stderr)
    stop.set()


if __name__ == "__main__":
    try:
        while True:
            for claimed in call(CLAIM, actions=list(ACTIONS))["claimed"]:
                carry_out(claimed)
    except Refused as refusal:
        sys.exit(f"The server refuses this worker: {refusal}")
