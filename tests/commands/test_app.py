import pytest
from click.testing import CliRunner
from streamlit.web import cli

from evalues_core.commands.main import main


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", ["--server.address=127.0.0.1", "--server.headless=False"]),
        (
            "--host 127.0.0.2 --port 9000 --no-browser",
            [
                "--server.address=127.0.0.2",
                "--server.headless=True",
                "--server.allowedHosts=*",
                "--server.port=9000",
            ],
        ),
    ],
)
def test_only_a_chosen_host_lifts_the_check_of_host_names(monkeypatch, arguments, expected):
    calls = []
    monkeypatch.setattr(cli, "main", lambda given, **_: calls.append(given))
    assert CliRunner().invoke(main, ["app", *arguments.split()]).exit_code == 0
    assert calls[0][2:] == expected
