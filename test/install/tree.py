"""`make install` and `make uninstall`, on the build that the other tests use."""

import re
import sys

from harness.machine import BUILD, ROOT
from harness.script import expect, run_tests

from .user import User, contents


def make(user, *arguments):
    """Without rebuilding anything that other jobs are using."""
    return user.call("make", "-C", ROOT, "--old-file=all", f"BUILD={BUILD}", *arguments)


def test_a_tree_staged_with_destdir_works_where_it_is_moved(home):
    user = User(home)
    prefix, stage, moved = home / "prefix", home / "stage", home / "moved"
    expect(make(user, "install", f"PREFIX={prefix}", f"DESTDIR={stage}"), 0)
    assert contents(home) == sorted(["stage", *(f"stage/{name}" for name in contents(stage))])
    stage.joinpath(*prefix.parts[1:]).rename(moved)
    assert not [path for path in stage.rglob("*") if not path.is_dir()]

    for path in moved.rglob("*"):
        assert path.resolve().is_file() or path.is_dir(), f"{path} is a broken link"
        assert path.stat().st_mode & 0o066 == 0o044, f"{path} has the wrong permissions"
        assert path.is_dir() or bytes(prefix) not in path.read_bytes(), f"{path} names the prefix"
    binaries = [*moved.glob("bin/*"), *moved.glob("lib/**/*.so*")]
    for search_path in re.findall(
        r"(?:RPATH|RUNPATH)\s+(.*)", user.must("objdump", "-p", *binaries)
    ):
        assert str(ROOT) not in search_path and str(BUILD) not in search_path, search_path

    user.runs_command(moved)
    user.runs_fortran(moved)
    expect(make(user, "uninstall", f"PREFIX={moved}"), 0)
    assert contents(moved) == []


def test_installing_again_replaces_and_uninstalling_spares_what_is_not_ours(home):
    user = User(home)
    prefix = home / "a prefix's name"
    for folder in ("bin", "lib64"):
        (prefix / folder).mkdir(parents=True)
    (prefix / "lib").symlink_to("lib64")
    (prefix / "lib/libgangway_of_another_project.so").touch()
    before = contents(prefix)

    expect(make(user, "install", f"PREFIX=~/{prefix.name}"), 0, f"Installed Gangway in {prefix}")
    stale = prefix / "lib/libgangway_mpi_stale.so"
    stale.touch()
    manifest = prefix / "share/gangway/installed-files"
    manifest.write_text(f"lib/{stale.name}\n{manifest.read_text()}")
    expect(make(user, "install", f"PREFIX={prefix}/"), 0)
    assert not stale.exists() and (prefix / "lib64/libgangway.so.1").exists()

    expect(make(user, "uninstall", f"PREFIX=/{prefix.name}", f"DESTDIR={home}"), 0)
    assert contents(prefix) == before


def test_files_of_the_user_in_our_folders_outlive_install_and_uninstall(home):
    user = User(home)
    prefix = home / "prefix"
    for name in ("lib/gangway/Makefile", "share/gangway/results.json", "share/doc/gangway/notes"):
        (prefix / name).parent.mkdir(parents=True)
        (prefix / name).touch()
    before = contents(prefix)

    for _ in range(2):
        expect(make(user, "install", f"PREFIX={prefix}"), 0)
        assert set(before) < set(contents(prefix))
    package = prefix / "share/gangway/python"
    user.must(sys.executable, "-m", "compileall", "-q", package)
    for name in ("build/lib/gangway", "src/gangway.egg-info"):  # what pip leaves
        (package / name).mkdir(parents=True)
    expect(make(user, "uninstall", f"PREFIX={prefix}"), 0)
    assert contents(prefix) == before


def test_cleaning_takes_no_folder_from_the_environment(home):
    user = User(home)
    source, theirs = home / "source", home / "theirs"
    for folder in (source, theirs):
        folder.mkdir()
    for name in ("Makefile", "ci"):
        (source / name).symlink_to(ROOT / name)
    (theirs / "precious").touch()
    expect(user.call("make", "-C", source, "clean", BUILD=theirs), 0)
    expect(user.call("make", "-C", source, "distclean", DEPS=theirs), 2, "from the environment")
    assert contents(theirs) == ["precious"]


def test_a_wrong_prefix_is_named(home):
    user = User(home)
    (home / "file").touch()
    expect(make(user, "install", "PREFIX="), 2, "PREFIX is empty")
    expect(make(user, "install", "PREFIX=usr", f"DESTDIR={home}"), 2, "must be absolute")
    expect(make(user, "install", f"PREFIX={home}/file/x"), 2, f"can't write to {home}/file/x")
    expect(make(user, "uninstall", f"PREFIX={home}"), 2, f"not installed in {home}")
    assert contents(home) == ["file"]


def test_a_damaged_list_of_files_removes_nothing(home):
    manifest = home / "prefix/share/gangway/installed-files"
    manifest.parent.mkdir(parents=True)
    manifest.write_text("share/gangway/installed-files\nshare/../../precious\n")
    (home / "precious").touch()
    expect(make(User(home), "uninstall", f"PREFIX={home}/prefix"), 2, "damaged")
    assert manifest.exists() and (home / "precious").exists()


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
