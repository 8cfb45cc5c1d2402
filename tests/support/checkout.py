"""A real git repository of logic files, as a CI job has it."""
import shutil
import subprocess

from support import BUILD, SAMPLES, write_files

OLD, NEW = "gfx942_38cu/hgemm.yaml", "gfx950/hgemm.yaml"


class Checkout:
    """A repository whose main has old errors in OLD."""

    def __init__(self, folder):
        self.top = folder / "my checkout"
        self.variables = {"PATH": f"{BUILD}:/usr/bin:/bin", "HOME": str(folder)}
        write_files(folder, {".gitconfig": "[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"})
        shutil.copytree(SAMPLES / "logic/good", self.top / "library/logic")
        self.git("init")
        self.commit("broken", OLD)

    def run(self, *command, **variables):
        done = subprocess.run(command, cwd=self.top, env=self.variables | variables, capture_output=True, text=True, timeout=300)
        assert "Sanitizer" not in done.stderr, done.stderr
        return done

    def git(self, *arguments):
        done = self.run("git", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def put(self, sample, name):
        shutil.copy(SAMPLES / "logic" / sample / name, self.top / "library/logic" / name)

    def commit(self, sample, name):
        self.put(sample, name)
        self.git("add", "library")
        self.git("commit", "--allow-empty", "--message", sample)

    def pull_request(self, sample):
        """Checks out the merge of a change to NEW."""
        self.git("checkout", "--detach", "main")
        self.commit(sample, NEW)
        change = self.head
        self.git("checkout", "--detach", "main")
        self.git("merge", "--no-ff", "--no-edit", change)

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def read(self, name):
        return (self.top / name).read_text()
