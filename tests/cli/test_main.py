from importlib import metadata

import pytest

COMMANDS = ["train", "evaluate", "predict", "serve", "export", "data"]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_listed_and_has_help(cli, command):
    assert f"\n  {command} " in cli("--help").out
    status, out, _ = cli(command, "-h")
    assert status == 0
    assert out.startswith(f"Usage: jmt {command} ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("trian", "trian"),
        ("predict --output yaml", "--output"),
        ("predict --threads 0", "--threads"),
        ("predict --text Hello", "jmt train"),
        ("evaluate", "jmt train"),
        ("export", "jmt train"),
        ("evaluate --model absent", "absent"),
        ("data no-such-corpus", "no-such-corpus"),
    ],
)
def test_a_mistake_exits_with_2_and_one_message(refusal, arguments, cause):
    assert cause in refusal(*arguments.split())


def test_data_lists_the_catalogue_without_downloading(cli, tmp_path):
    status, out, _ = cli("data")
    assert status == 0
    assert "sick (not on disk)" in out and "Licence" in out
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["train", "predict", "data"])
def test_usage_lines_have_no_doubled_brackets(cli, command):
    assert "[[" not in cli(command, "--help").out


def test_the_version_is_that_of_the_installed_package(cli):
    assert cli("--version") == (0, metadata.version("joint-many-task") + "\n", "")
