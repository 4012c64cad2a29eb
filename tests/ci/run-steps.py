"""usage: run-steps.py ACTION.yml [INPUT=VALUE...] | TEMPLATE.yml JOB
Runs the shell steps of a composite action as GitHub would, or prints the script of a GitLab job."""
import os
import re
import subprocess
import sys

import yaml

path = sys.argv[1]
document = yaml.safe_load(open(path))
if "runs" not in document:
    job = document[sys.argv[2]]
    before = document[job["extends"]]["before_script"] if "extends" in job else []
    print("set -e", *before, *job["script"], sep="\n")
    sys.exit()

context = {"github.token": os.environ["TOKEN"]}
temp = os.environ["RUNNER_TEMP"]


def expand(text):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda name: context[name[1]], text)


def holds(condition):
    terms = [term.split() for term in condition[4:-3].split(" && ") if term != "!cancelled()"]
    return all((context.get(name, "") == "") == (operator == "==") for name, operator, _ in terms)


given = dict(word.split("=", 1) for word in sys.argv[2:])
for name, spec in document["inputs"].items():
    context["inputs." + name] = given.pop(name, expand(spec.get("default", "")))
assert not given
files = {"GITHUB_" + name: f"{temp}/{name.lower()}" for name in ("PATH", "OUTPUT", "STEP_SUMMARY")}
os.environ.update(files, GITHUB_ACTION_PATH=os.path.dirname(path))
for file in files.values():
    open(file, "w").close()

failed = False
for step in document["runs"]["steps"]:
    if "run" not in step or not (holds(step["if"]) if "if" in step else not failed):
        continue
    assert "${{" not in step["run"], "a value would become script text"
    env = {**os.environ, **{name: expand(value) for name, value in step["env"].items()}}
    env["PATH"] = ":".join(open(files["GITHUB_PATH"]).read().splitlines() + [env["PATH"]])
    failed |= subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env=env).returncode != 0
    for line in open(files["GITHUB_OUTPUT"]).read().splitlines():
        name, value = line.split("=", 1)
        context.setdefault(f"steps.{step.get('id')}.outputs.{name}", value)
sys.exit(failed)
