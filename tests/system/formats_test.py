"""SARIF, and the JSON against its schema by a validator that is not ours."""

import json
import os
import subprocess

import jsonschema
from program import LOAN, PROJECT, ProgramTest


class FormatsTest(ProgramTest):
    def sarif(self, *arguments):
        log = json.loads(self.lowerc(*arguments, "--format=sarif").stdout)
        self.assertEqual(log["version"], "2.1.0")
        [run] = log["runs"]
        for result in run["results"]:
            self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
        return run

    def test_reports_keep_to_the_schema(self):
        schema = json.loads((PROJECT / "docs/report.schema.json").read_text())
        jsonschema.Draft202012Validator.check_schema(schema)
        for arguments in (["check", *LOAN, "--stats"], ["check", "--each", "examples"], ["run", LOAN[0]], ["what"]):
            report = json.loads(self.lowerc(*arguments, "--format=json").stdout)
            jsonschema.validate(report, schema)
        with self.assertRaises(jsonschema.ValidationError):
            jsonschema.validate({**report, "results": [{"property": "p", "verdict": "fine", "engine": ""}]}, schema)

    def test_a_file_name_need_not_be_utf8(self):
        name = os.fsdecode(b"l\xe9ase.spec")
        (self.folder / "examples/nets/lease.spec").rename(self.folder / name)
        [result] = json.loads(self.lowerc("check", name, "--format=json").stdout)["results"]
        self.assertIn("l\ufffdase", result["trace"][0]["path"])
        [result] = self.sarif("check", name)["results"]
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "l%E9ase.spec")
        self.assertIn("<svg", self.lowerc("check", name, "--format=html").stdout)

    def test_graphviz_takes_a_name_of_any_length(self):
        model = f"lir 1 model m object o {{ location a location b }} rule r {{ o: a -> b emit `{'é' * 9000}` }}"
        graph = self.lowerc("--emit=dot", self.write("long.lir", model)).stdout
        read = subprocess.run(["dot", "-Tcanon"], input=graph, capture_output=True, text=True)
        self.assertEqual((read.returncode, read.stdout.count("é")), (0, 9000))

    def test_a_trace_is_a_code_flow(self):
        arguments = ["check", *LOAN, "--property=big_loans_refused"]
        [expected] = json.loads(self.lowerc(*arguments, "--format=json").stdout)["results"]
        [result] = self.sarif(*arguments)["results"]
        self.assertEqual((result["ruleId"], result["level"]), ("big_loans_refused", "error"))
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], LOAN[1])
        self.assertEqual(list(result["partialFingerprints"].values()), [expected["fingerprint"]])
        steps = [each["location"] for each in result["codeFlows"][0]["threadFlows"][0]["locations"]]
        self.assertEqual([step["physicalLocation"]["region"]["startLine"] for step in steps],
                         [step["line"] for step in expected["trace"]])
        self.assertIn("customer: send(request); customer.sent.request.amount = 10000", steps[2]["message"]["text"])

    def test_what_is_accepted_is_suppressed(self):
        self.lowerc("check", *LOAN, "--property=big_loans_refused", "--write-baseline=known.json")
        run = self.sarif("check", *LOAN, "--baseline=known.json")
        states = {result["ruleId"]: (result["baselineState"], len(result["suppressions"])) for result in run["results"]}
        self.assertEqual(states["big_loans_refused"], ("unchanged", 1))
        self.assertEqual(states["customer_knows_low_risk"], ("new", 0))

    def test_a_failure_is_sarif_too(self):
        run = self.sarif("lint", self.folder / self.write("a b#ü.bpel", "<process"))
        self.assertFalse(run["invocations"][0]["executionSuccessful"])
        location = run["results"][0]["locations"][0]["physicalLocation"]
        self.assertEqual(location["artifactLocation"]["uri"], "a%20b%23%C3%BC.bpel")
        self.lowerc("check", "missing.bpel", "--format=sarif", "-o", self.write("out.sarif", "stale"))
        self.assertIn("unreadable-file", (self.folder / "out.sarif").read_text())
        [notification] = self.sarif("check")["invocations"][0]["toolExecutionNotifications"]
        self.assertEqual(notification["descriptor"]["id"], "bad-command-line")
