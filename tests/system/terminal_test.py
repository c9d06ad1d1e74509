"""Colour, progress, interruption, output files, and what is installed."""

import json
import os
import pty
import resource
import signal
import subprocess

from program import BUILD, LOAN, LOWERC, ProgramTest

# The first query is settled at once, and the second in no time that anybody would wait.
ENDLESS = """lir 1 model endless
object o { field a: 0..2000000000 field b: 0..2000000000 }
rule up { do o.a := (o.a * 7 + o.b + 1) mod 1999999973 do o.b := (o.b + o.a) mod 1999999943 }
query early = AG o.a != 1
query late = AG AF (o.a = 5 and o.b = 1234567)
"""


class TerminalTest(ProgramTest):
    def on_terminal(self, *arguments, **variables):
        reader, writer = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        with subprocess.Popen([LOWERC, *arguments], cwd=self.folder, stdout=writer, stderr=writer, env=environment):
            os.close(writer)
            shown = b""
            try:
                while block := os.read(reader, 4096):
                    shown += block
            except OSError:
                os.close(reader)
        return shown.decode()

    def interrupt(self, *arguments, number=signal.SIGINT):
        """Waits for the first line of progress, and returns it with the status and the report."""
        command = [LOWERC, "check", "--format=json", *arguments]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            progress = process.stderr.readline().decode()
            process.send_signal(number)
            report = json.load(process.stdout)
        return progress, process.returncode, report["results"]

    def test_colour_is_only_for_a_terminal_that_wants_it(self):
        self.assertIn("\033[32mholds\033[0m", self.on_terminal("check", *LOAN))
        self.assertNotIn("\033[32m", self.on_terminal("check", *LOAN, NO_COLOR="1"))
        self.assertNotIn("\033", self.on_terminal("check", *LOAN, TERM="dumb"))
        piped = self.lowerc("check", *LOAN)
        self.assertNotIn("\033", piped.stdout + piped.stderr)
        self.on_terminal("check", *LOAN, "-o", "out.txt")
        self.assertEqual((self.folder / "out.txt").read_text(), piped.stdout)

    def test_progress_on_a_terminal_is_one_line_that_is_cleared(self):
        model = self.write("endless.lir", ENDLESS)
        shown = self.on_terminal("check", model, "--engine=explicit", "--time-limit=2", NO_COLOR="1")
        self.assertRegex(shown, r"(\r\033\[Klowerc: \d s, [^\r\n]*)+\r\033\[Kviolated  early")

    def test_an_interruption_leaves_the_results_so_far(self):
        model = self.write("endless.lir", ENDLESS)
        progress, status, results = self.interrupt(model, "--engine=explicit")
        self.assertRegex(progress, r"^lowerc: \d+ s, explicit engine, [\d,]+ states")
        self.assertEqual([result["verdict"] for result in results], ["violated", "unknown"])
        self.assertIn("interrupted", results[1]["reason"])
        self.assertEqual(status, 1)

    def test_an_interruption_ends_the_other_engines_and_is_no_success(self):
        auction = ["examples/auction/corrected.ljx", "examples/auction/auction.props", "--property=no_late_bids"]
        net = self.write("far.spec", "vars a b rules a>=3 -> a'=a-3, b'=b+2; b>=5 -> b'=b-5, a'=a+8; "
                                     "init a=100000000, b=0 target b>=2000000000")
        for arguments in ([self.write("endless.lir", ENDLESS), "--property=late", "--engine=symbolic"],
                          [*auction, "--bound=depth=20", "--engine=flavers"], [net]):
            with self.subTest(arguments):
                _, status, results = self.interrupt(*arguments, "--fail-on=never", number=signal.SIGTERM)
                self.assertIn("interrupted", results[0]["reason"])
                self.assertEqual(status, 3)

    def test_an_interruption_of_many_models_tells_which_are_left(self):
        models = [LOAN[0], self.write("a.lir", ENDLESS), self.write("b.lir", ENDLESS)]
        options = ["--each", "--threads=1", "--engine=explicit", "--write-baseline=known.json"]
        progress, _, results = self.interrupt(*models, *options)
        self.assertIn("models done", progress)
        self.assertEqual((results[-1]["model"], results[-1]["verdict"]), ("b.lir", "unknown"))
        self.assertEqual(results[0]["verdict"], "holds")
        self.assertFalse((self.folder / "known.json").exists())


class OutputFileTest(ProgramTest):
    def test_a_write_that_fails_leaves_the_old_file(self):
        def allow_small_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.write("loan.ispl", "old")
        result = self.lowerc("--emit=ispl", *LOAN, "-o", "loan.ispl", preexec_fn=allow_small_files)
        self.assertIn("[unwritable-file]", result.stderr)
        self.assertEqual((self.folder / "loan.ispl").read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["examples", "loan.ispl"])

    def test_a_failed_write_to_standard_output_gets_a_message(self):
        for command in (["check", *LOAN], ["--emit=ir", LOAN[0]], ["--help"], ["check", "gone.bpel", "--format=json"]):
            with open("/dev/full", "w") as full:
                result = subprocess.run([LOWERC, *command], cwd=self.folder, stdout=full, stderr=subprocess.PIPE)
            self.assertEqual(result.returncode, 2)
            self.assertIn(b"cannot write to standard output: No space left", result.stderr)
        with open("/dev/full", "w") as full:
            by_hand = subprocess.run([LOWERC, "run", LOAN[0], "--interactive"], cwd=self.folder, input=b"",
                                     stdout=full, stderr=subprocess.PIPE)
        self.assertIn(b"cannot write to standard output", by_hand.stderr)

    def test_a_name_for_standard_output_adds_to_it(self):
        log = self.folder / self.write("log", "earlier\n")
        with open(log, "a") as out:
            subprocess.run([LOWERC, "--emit=ir", LOAN[0], "-o", "/dev/stdout"], cwd=self.folder, stdout=out, check=True)
        self.assertTrue(log.read_text().startswith("earlier\nlir 2"))

    def test_no_input_is_overwritten_however_it_came_to_be_read(self):
        wsdl = self.folder / "examples/loan-approval/loan.wsdl"
        before = wsdl.read_text()
        (self.folder / "link").symlink_to(wsdl)
        for command in (["--emit=ir", LOAN[0]], ["lint", LOAN[0]], ["check", "--each", "examples/loan-approval"]):
            for output in (wsdl, "link"):
                self.assertEqual(self.lowerc(*command, "-o", output).returncode, 2)
        self.assertEqual(wsdl.read_text(), before)

    def test_a_link_and_its_file_keep_what_they_are(self):
        real = self.folder / self.write("real", "")
        real.chmod(0o640)
        (self.folder / "link").symlink_to("real")
        self.lowerc("--emit=ir", LOAN[0], "-o", "link")
        self.assertTrue(real.read_text().startswith("lir 2"))
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)
        self.assertTrue(self.lowerc("--emit=ir", LOAN[0], "-o", "/dev/stdout").stdout.startswith("lir 2"))


class InstallationTest(ProgramTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["cmake", "--install", BUILD, "--prefix", self.folder], check=True, capture_output=True)
        self.share = self.folder / "share"

    def shell(self, *command):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.stderr, "")
        return result.stdout

    def test_the_program_checks_the_example_that_comes_with_it(self):
        loan = self.share / "doc/lowerc" / LOAN[0]
        self.assertIn("holds     deadlock-free", self.shell(self.folder / "bin/lowerc", "check", loan))

    def test_the_man_page_has_every_option_of_the_help(self):
        page = self.shell("groff", "-man", "-ww", "-Tascii", "-P-cbou", self.share / "man/man1/lowerc.1")
        options = [line.split()[0] for line in self.lowerc("--help").stdout.splitlines() if line.startswith("  -")]
        self.assertIn("--fail-on", options)
        self.assertEqual([option for option in options if option not in page], [])

    def test_completion(self):
        def in_bash(*words):
            script = 'source "$0"; COMP_WORDS=(lowerc "$@"); COMP_CWORD=$#; _lowerc; echo "${COMPREPLY[*]}"'
            return self.shell("bash", "-c", script, self.share / "bash-completion/completions/lowerc", *words).split()

        self.assertEqual(in_bash("ch"), ["check"])
        self.assertEqual(in_bash("check", "--eng"), ["--engine"])
        self.assertEqual(in_bash("check", "--engine", "=", "s"), ["symbolic", "smt"])
        self.assertEqual(in_bash("check", "exa"), ["examples"])
        fish = "source $argv[1]; complete -C 'lowerc check --format=sa'"
        for_fish = self.share / "fish/vendor_completions.d/lowerc.fish"
        self.assertIn("--format=sarif", self.shell("fish", "-N", "-c", fish, for_fish))
        self.shell("zsh", "-n", self.share / "zsh/vendor-completions/_lowerc")
