"""The description against the daemon. Each reply's body is held against it by support.daemon, in every test."""
import json
import re

import jsonschema
import pytest
from support import SAMPLES, SHARED, kernelgate, needs_shared, tar_of
from support.daemon import API
from support.results import primbench

BODIES = {"RunPatch": {"excluded": False}, "NewWaiver": {"fingerprint": "0" * 64, "reason": "because"},
          "ProjectPatch": {"default_branch": "main"}}


def operations_of(description):
    return [(method.upper(), path, operation)
            for path, item in description["paths"].items() for method, operation in item.items()]


@needs_shared
def test_it_is_valid_openapi(daemon):
    jsonschema.validate(daemon.get("/openapi.json"), json.loads((SHARED / "data/schemas/openapi-3.1.schema.json").read_text()))


def test_every_reference_resolves_and_every_schema_is_used(daemon):
    description = daemon.get("/openapi.json")
    used = set(re.findall(r'"#/components/(\w+)/(\w+)"', json.dumps(description)))
    assert used == {(kind, name) for kind, names in description["components"].items() if kind != "securitySchemes"
                    for name in names}
    for schema in description["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)


def test_every_operation_answers_as_described_and_takes_only_its_parameters(daemon):
    for day in range(1, 27):
        noisy = {"copy.json": primbench({"a": (0.2 if day < 21 else 3) + day % 3 / 100})}
        daemon.submit(noisy, time=f"2026-01-{day:02}")
    daemon.api("POST", "/waivers", {"run": 26, "reason": "noisy"})
    daemon.api("POST", "/waivers", {"run": daemon.submit(SAMPLES / "logic/broken")["id"], "reason": "broken"})
    daemon.submit(SAMPLES / "logic/good", project="1")
    operations = sorted(operations_of(daemon.describe()), key=lambda operation: operation[0] == "DELETE")
    every_name = {parameter.get("name") for *_, operation in operations for parameter in operation["parameters"]} - {None}
    for method, path, operation in operations:
        path = re.sub(r"\{\w+\}", "1", path)
        own = {parameter.get("name") for parameter in operation["parameters"] if parameter.get("in") == "query"}
        for name in every_name:
            # No value has a NUL, so nothing is carried out; the complaint tells whether the name is known.
            problem = daemon.request(method, f"{path}?{name}=%00").json
            assert problem["detail"].startswith("bad value" if name in own else "unknown parameter"), (method, path, name)
        content = operation.get("requestBody", {}).get("content")
        if content:
            body = BODIES.get(content["application/json"]["schema"]["$ref"].split("/")[-1], {"acknowledged": True})
        else:
            body = tar_of(SAMPLES / "logic/good") if "requestBody" in operation else None
        # The second group of waivers starts at the second waiver.
        reply = daemon.request(method, path, body, **{p["name"]: 2 for p in operation["parameters"] if p.get("required")
                                                      and p["in"] == "query"})
        assert str(reply.status) in operation["responses"], (method, path, reply.text)


@pytest.mark.parametrize("change", [lambda run: run | {"extra": 1}, lambda run: run | {"id": "1"},
                                    lambda run: {key: run[key] for key in run if key != "gate"}])
def test_a_reply_that_differs_is_noticed(daemon, change):
    daemon.submit(SAMPLES / "logic/good")
    reply = daemon.request("GET", f"{API}/runs/1")
    reply.body = json.dumps(change(reply.json)).encode()
    with pytest.raises(jsonschema.ValidationError):
        daemon.hold_against_description("GET", f"{API}/runs/1", reply, "json")


def test_the_catalogues_agree_with_the_command(daemon):
    listed = set(re.findall(r"^  (\S+)", kernelgate("rules").stdout, re.M))
    assert {rule["id"] for rule in daemon.items("/rules", limit=40)} == listed
    for checker in daemon.items("/checkers"):
        help_text = kernelgate("check", checker["name"], "--help").stdout
        assert checker["options"] and all(f"--{option['name']} " in help_text for option in checker["options"])
