"""What is shipped keeps up with the tree. `run`, beside this, builds and installs it."""
import re
import subprocess

import pytest
from support import BUILD, TOP

pytestmark = pytest.mark.slow


def output_of(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


@pytest.mark.skipif(not (TOP / ".git").exists(), reason="this is no git checkout")
def test_the_tarball_holds_every_file_of_the_repository_and_no_build_product(tmp_path):
    output_of("make", "distdir", f"distdir={tmp_path}/dist", cwd=BUILD)
    shipped = {str(path.relative_to(tmp_path / "dist")) for path in (tmp_path / "dist").rglob("*") if not path.is_dir()}
    listed = output_of("git", "ls-files", "-z", "--cached", cwd=TOP).split("\0")
    assert {name for name in listed if (TOP / name).is_file()} - shipped == set(), "add them to `whole` in Makefile.am"
    ignored = output_of("git", "check-ignore", "--stdin", input="\n".join(shipped), cwd=TOP).splitlines()
    assert {name for name in ignored if not name.startswith("build-aux/")} == {"Makefile.in", "aclocal.m4", "configure"}


def test_check_may_be_installed_after_configuring(tmp_path):
    finder = tmp_path / "pkg-config"
    finder.write_text('#!/bin/sh\ncase " $* " in *" check "*) exit 1 ;; esac\nexec pkg-config "$@"\n')
    finder.chmod(0o755)
    output_of(TOP / "configure", f"PKG_CONFIG={finder}", cwd=tmp_path)
    finder.write_text('#!/bin/sh\nexec pkg-config "$@"\n')
    assert "-lcheck" in output_of("make", "--dry-run", "tests/unit/base_test", cwd=tmp_path)


@pytest.mark.parametrize("page", ["kernelgate.1", "kernelgated.8"])
def test_a_man_page_tells_all_that_help_does(page):
    program = BUILD / page.split(".")[0]
    overview = output_of(program, "--help")
    commands = re.findall(r"^  kernelgate ([a-z]+)( \[CHECKER)?", overview, re.MULTILINE)
    helps = [output_of(program, command, *["auto"] * bool(takes_checker), "--help") for command, takes_checker in commands]
    shown = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=999n", BUILD / page],
                           capture_output=True, text=True)
    assert (shown.returncode, shown.stderr) == (0, "")
    text = " ".join(shown.stdout.replace(":", "").split())
    for line in "".join([overview, *helps]).splitlines():
        assert " ".join(line.removeprefix("Usage:").replace(":", "").split()) in text


def test_the_debian_package_and_the_manual_have_the_version_and_libraries_of_the_build():
    def libraries_in(text):
        return set(re.findall(r"\b(?:lib|zlib)[\w-]+-dev\b", text)) - {"libc6-dev"}

    version = output_of(BUILD / "kernelgate", "--version").split()[1]
    assert (TOP / "deploy/debian/changelog").read_text().startswith(f"kernelgate ({version})")
    pages = [TOP / "README.md", *TOP.glob("docs/*.md"), *TOP.glob("deploy/recipes/*")]
    assert {named for page in pages for named in re.findall(r"kernelgated?[-_](\d[\d.]+)", page.read_text())} == {version}
    needed = re.search("^command=(.*?)^test=", (TOP / "deploy/install-deps").read_text(), re.MULTILINE | re.DOTALL)[1]
    assert libraries_in((TOP / "deploy/debian/control").read_text()) == libraries_in(needed)


def test_every_link_of_the_manual_leads_to_a_page_and_heading():
    def anchors_of(page):
        headings = re.findall("^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [TOP / "README.md", TOP / "CHANGELOG.md", *TOP.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in anchors_of(target)), (page.name, name, anchor)
