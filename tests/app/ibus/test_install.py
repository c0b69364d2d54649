import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ishara.app.cli import main


@pytest.fixture
def environment(empty_desktop, monkeypatch):
    monkeypatch.setattr("os.environ", empty_desktop.environment)
    return empty_desktop.environment


def read_component_command(desktop):
    component = ElementTree.parse(desktop.home_directory / ".local/share/ibus/component/ishara.xml")
    return shlex.split(component.findtext("exec"))


def test_remove_deletes_all_installed_files(empty_desktop, environment, capsys):
    assert main(["ibus", "install"]) == main(["ibus", "install"]) == main(["ibus", "remove"]) == 0
    assert not list(empty_desktop.home_directory.rglob("*ishara*"))
    empty_desktop.start_daemon()
    assert "ishara" not in empty_desktop.list_engines()
    assert "xkb:us::eng" in empty_desktop.list_engines()
    assert main(["ibus", "remove"]) == 0
    assert "was not installed" in capsys.readouterr().out


def test_install_keeps_system_engines(empty_desktop, environment):
    main(["ibus", "install"])
    empty_desktop.start_daemon()
    assert {"ishara", "ishara-phonetic", "xkb:us::eng"} <= empty_desktop.list_engines()


def test_install_extends_component_search_path(empty_desktop, environment):
    main(["ibus", "install"])
    path = empty_desktop.home_directory / ".config/environment.d/60-ishara-ibus.conf"
    script = f'. "{path}"; echo "$IBUS_COMPONENT_PATH"'
    search_path = subprocess.check_output(["sh", "-c", script], env=environment, text=True).strip()
    system_directory, user_directory = map(Path, search_path.split(":"))
    assert (system_directory / "simple.xml").exists()
    assert (user_directory / "ishara.xml").exists()


def test_install_registers_frozen_executable(empty_desktop, environment, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "/opt/My <apps> & ইশারা/ishara")
    assert main(["ibus", "install", "--profile", "work"]) == 0
    assert read_component_command(empty_desktop) == [
        sys.executable,
        "ibus",
        "--profile",
        str(Path.cwd() / "work"),
    ]


def test_service_runs_without_installation_and_exits_with_daemon(empty_desktop):
    empty_desktop.start_daemon()
    command = [*empty_desktop.command, "ibus"]
    with subprocess.Popen(command, env=empty_desktop.environment) as service:
        try:
            empty_desktop.wait_until(
                lambda: "ishara" in empty_desktop.list_engines("ListActiveEngines")
            )
            field = empty_desktop.open_field().type_keys("governm")
            assert field.wait_for_suggestions()[0] == "government"
            assert "already running" in empty_desktop.run_ishara("ibus").stderr
            empty_desktop.call_method("Exit", "b", False)
            assert service.wait(60) == 0
        finally:
            service.kill()


def test_commands_report_missing_daemon_and_executable(environment, capsys):
    assert main(["ibus"]) == 2
    assert "IBus is not running" in capsys.readouterr().err
    environment["PATH"] = ""
    assert main(["ibus", "install"]) == 2
    assert "IBus is not installed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("variable", "value", "framework"),
    [
        ("XMODIFIERS", "@im=fcitx", "Fcitx"),
        ("QT_IM_MODULE", "fcitx5", "Fcitx"),
        ("GTK_IM_MODULE", "uim", "uim"),
        ("XMODIFIERS", "@im=ibus", None),
    ],
)
def test_install_warns_of_another_framework(environment, capsys, variable, value, framework):
    environment[variable] = value
    assert main(["ibus", "install"]) == 0
    warning = capsys.readouterr().err
    if framework:
        assert f"uses {framework}, so its programs do not use IBus" in warning
    else:
        assert not warning


@pytest.mark.parametrize(
    "relative_path",
    [".local/share/ibus/component/ishara.xml", ".config/environment.d/60-ishara-ibus.conf"],
)
def test_foreign_file_is_neither_overwritten_nor_removed(empty_desktop, environment, relative_path):
    path = empty_desktop.home_directory / relative_path
    path.parent.mkdir(parents=True)
    path.write_text("my notes")
    assert main(["ibus", "install"]) == 2
    assert main(["ibus", "remove"]) == 0
    assert path.read_text() == "my notes"
    assert list(filter(Path.is_file, empty_desktop.home_directory.rglob("*ishara*"))) == [path]
