"""Runs the commands that the manual shows.

In a `sh` block, each line must not fail for bad input. In a `console` block, each command after `$` must also print the
lines below it, where `...` stands for any lines or any text, and runs of spaces count as one.
"""

import os
import re
import shutil
import subprocess

from program import BUILD, PROJECT, ProgramTest

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
# These build or install lowerc, which CI does around the tests.
AROUND_THE_TESTS = ("tools/", "cmake ", "sudo ", "git clone", "LOWERC_")
OPTIONAL_PROGRAMS = ("mcmas", "mpirun", "plantuml")
RANKS_ON_ONE_MACHINE = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
                        "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
                        "OMPI_MCA_rmaps_base_oversubscribe": "1"}


def blocks_in(page):
    """Lists of commands, each with the lines that it prints, or None."""
    for kind, block in re.findall(r"^```(sh|console)\n(.*?)^```", page.read_text(), re.M | re.S):
        if kind == "sh":
            yield [(line, None) for line in block.replace("\\\n", "").splitlines() if line]
        else:
            parts = [part.split("\n") for part in re.split(r"^\$ ", block, flags=re.M)[1:]]
            yield [(lines[0], lines[1:]) for lines in parts]


def pattern_of(lines):
    def of_line(line):
        return r"(.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"

    return "".join(map(of_line, lines))


def tidied(lines):
    return [" ".join(line.split()) for line in lines if line.strip()]


class DocsTest(ProgramTest):
    def run_shown(self, command, expected):
        environment = {**os.environ, **RANKS_ON_ONE_MACHINE, "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}
        result = subprocess.run(["bash", "-c", command], cwd=self.folder, env=environment, text=True,
                                stdin=subprocess.DEVNULL, capture_output=True)
        self.assertIn(result.returncode, (0, 1, 3) if "lowerc" in command or expected else (0,), result.stderr)
        if expected is not None:
            remarks = [line for line in result.stderr.splitlines() if not re.match(r"lowerc: \d+ s, ", line)]
            streams = (result.stdout.splitlines(), remarks)
            outputs = ("".join(line + "\n" for line in tidied(stream)) for stream in streams)
            self.assertTrue(any(re.fullmatch(pattern_of(tidied(expected)), output) for output in outputs),
                            result.stdout + result.stderr)

    def test_commands(self):
        (self.folder / "build").symlink_to(BUILD)
        blocks = [(page, block) for page in PAGES for block in blocks_in(page)]
        self.assertGreater(len(blocks), 25)
        for page, block in blocks:
            moves = ""
            for command, expected in block:
                program = command.split()[0]
                is_missing = program in OPTIONAL_PROGRAMS and not shutil.which(program)
                if program == "cd":
                    moves += command + " && "
                elif not command.startswith(AROUND_THE_TESTS) and not is_missing:
                    with self.subTest(page=page.name, command=command):
                        self.run_shown(moves + command, expected)

    def test_examples_of_the_help(self):
        shutil.copytree(self.folder / "examples/loan-approval", self.folder / "processes")
        for example in ("loan-approval", "shop", "crossing"):
            shutil.copytree(self.folder / "examples" / example, self.folder, dirs_exist_ok=True)
        commands = re.findall(r"^  # .*\n  (.*)", self.lowerc("--help").stdout, re.M)
        self.assertGreater(len(commands), 5)
        for command in commands:
            with self.subTest(command):
                self.run_shown(command, None)

    def test_links(self):
        def anchors_of(page):
            headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
            return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}

        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{target}#{anchor}"):
                    linked = page.parent / target if target else page
                    self.assertTrue(linked.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(linked))

    def test_every_option_is_in_the_reference(self):
        options = re.findall(r"^  (-[\w-]+)", self.lowerc("--help").stdout, re.M)
        reference = (PROJECT / "docs/command-line.md").read_text()
        self.assertEqual([option for option in options if option not in reference], [])
