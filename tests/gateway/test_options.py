"""The gateway's options, on the command line and in a TOML file."""

import pytest
from gateway.test_node_command_line import wattle  # noqa: F401
from link.test_commands import GATEWAY

from wattle.link._service import service

# ruff: noqa: F811

URL = "mqtt://user@127.0.0.1:1"
RAW = (*GATEWAY, "--network", "raw")
SECRET = "hunter2"


@pytest.fixture
def wired(monkeypatch):
    """The service that the command would have run."""
    services = []
    monkeypatch.setattr(service.Service, "run", lambda self: services.append(self))  # noqa: PLW0108
    return services


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_names_files_from_its_own_folder_and_the_command_line_overrides_it(
    field, wattle, wired, encoding
):
    (field.folder / "etc").mkdir()
    (field.folder / "etc" / "password").write_text(f"{SECRET} \n")
    (field.folder / "etc" / "gateway.toml").write_text(
        f"""# Küche
        key = ["../gateway.key"]
        db = "../fleet.db"
        udp = [5683, "[::1]:5684"]
        mqtt = ["{URL}", "mqtt://localhost"]
        mqtt_password_file = ["password", ""]
        network = ["ttn", "raw"]
        max-queue = 2
        retention = "90d"
        quiet = true
        """.replace("\n", "\r\n"),
        encoding,
    )
    assert wattle("gateway", "--config", "etc/gateway.toml", "--retention", "1d") == (0, "", "")
    four, six, ttn, raw, janitor = wired[0]._parts
    assert [(each._host, each._port) for each in (four, six)] == [("127.0.0.1", 5683), ("::1", 5684)]
    assert [
        (each.broker.port, each.broker.password, each._topics, each._daily_limit) for each in (ttn, raw)
    ] == [
        (1, f"{SECRET} ", ["v3/+/devices/+/up"], 10),
        (1883, None, ["wattle/+/up"], None),
    ]
    assert (janitor._retention, wired[0]._hub.inbox._limit) == (86400, 2 << 20)
    assert "Refused frames: none" in wattle("gateway", "--config", "etc/gateway.toml", "--status")[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('seriel = "tty"', "'seriel' is no option; did you mean 'serial'?"),
        (f'password = "{SECRET}"', "'password' is no option"),
        (f"password = {SECRET}", "this is not TOML: Invalid value (at line 1, column 12)"),
        (f'[mqtt]\npassword = "{SECRET}"', "'mqtt' must be a string or a list of them"),
        ("[gateway]\nudp = 1", "outside any table"),
        (f'baud = "{SECRET}"', "'baud' must be a whole number"),
        ("baud = true", "'baud' must be a whole number"),
        ("baud = 0", "'baud': 0 is not in the range"),
        ('quiet = "no"', "'quiet' must be true or false"),
        ('db = ["a", "b"]', "'db' must be a string"),
        ('db = "a\\u0000"', "'db' must be a string"),
        ("udp = 70000", "'udp': '70000' is not PORT"),
        ('network = "helium"', "'network': 'helium' is not one of"),
        (f'publish = "http://a:{SECRET}@b"', "'publish': a broker's URL is"),
        ("retention = 90", "'retention': give it a unit"),
        ('retention = "soon"', "'retention': it is not a time"),
        ('set = "mlkem7"', "'set': "),
        ("max-queue = 1\nmax_queue = 2", "'max_queue' is given twice"),
        ("status = true", "'status' belongs on the command line"),
        (f'key = """\n-----BEGIN PRIVATE KEY-----\n{SECRET}\n"""', "'key': "),
        ("udp = " + "[" * 30000 + "]" * 30000, "nested"),
        ("#" * 70000, "at most 64 KiB"),
        ("udp = 1".encode("utf-16"), "save it as UTF-8"),
        ("# Küche".encode("latin-1"), "save it as UTF-8"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and value.isprintable() else "",
)
def test_an_error_in_the_file_names_its_key_and_shows_no_secret(field, wattle, content, cause):
    (field.folder / "a.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    status, _, errors = wattle("gateway", "--config", "a.toml")
    assert (status, errors.count("\n"), errors[:16], SECRET in errors) == (1, 1, "wattle: a.toml: ", False), (
        errors
    )
    assert cause in errors


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([*GATEWAY, "--mqtt", URL], 2, "needs --network"),
        (["gateway", "--mqtt", URL, "--network", "raw"], 2, "give -k"),
        (["gateway", "--status", "--publish", URL], 2, "--status goes with"),
        *(
            ([*RAW, "--mqtt", url], 2, "a broker's URL is")
            for url in (
                *(f"mqtt://a:{SECRET}", f"mqtt://a:1/{SECRET}@b", f"mqtt://a:{SECRET}#@b", f"a:{SECRET}@b"),
                *(f"mqtt://a:[{SECRET}@b", "mqtt://", "mqtt://a:0", "mqtt://a..b", "mqtt://a b", "ws://a:1"),
            )
        ),
        ([*GATEWAY, f"mqtt://a:{SECRET}@b"], 2, "extra argument"),
        ([*GATEWAY, "--udp", f"mqtts://a@ttn:{SECRET}@b"], 2, "not PORT"),
        ([*RAW, "--mqtt", URL, "--mqtt", URL], 2, "given twice"),
        ([*RAW, "--mqtt", URL, "--topic", "a/#/b"], 2, "a topic is"),
        ([*RAW, "--mqtt", URL, "--mqtt-password-file", SECRET], 1, "No such file"),
        ([*RAW, "--mqtt", URL, "--mqtt-password-file", "gateway.key"], 1, "one line"),
        ([*RAW, "--mqtt", URL, "--mqtt-password-file", "/dev/zero"], 1, "one line"),
        ([*RAW, "--mqtt", "mqtt://localhost", "--mqtt-password-file", "gateway.pub"], 1, "needs a user"),
        ([*RAW, "--mqtt", URL, "--mqtt", f"{URL}1", "--mqtt-password-file", "a"], 2, "once for each --mqtt"),
        ([*RAW, "--mqtt", URL, "--mqtt-ca-file", "gateway.pub"], 1, "begins with mqtts://"),
        ([*GATEWAY, "--publish", "mqtts://localhost", "--publish-ca-file", "gateway.pub"], 1, "as PEM"),
        ([*GATEWAY, "--publish", "mqtts://localhost", "--publish-cert-file", "absent"], 1, "No such file"),
        ([*GATEWAY, "--publish", URL, "--prefix", "a/+"], 2, "a prefix is"),
        ([*GATEWAY, "--retention", "90"], 2, "give it a unit"),
        (["gateway", "--config", "absent.toml"], 1, "No such file"),
        (["gateway", "--publish", URL, "--db", "absent.db"], 1, "no such database"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_option_gets_one_line_without_a_secret(wattle, wired, arguments, status, cause):
    code, _, errors = wattle(*arguments)
    assert (code, errors.count("\n"), cause in errors, SECRET in errors, wired) == (
        status,
        1,
        True,
        False,
        [],
    ), errors


def test_a_password_in_the_wrong_place_gets_a_warning(wattle, wired, monkeypatch):
    monkeypatch.setenv("WATTLE_MQTT_PASSWORD", SECRET)
    errors = wattle(*RAW, "--mqtt", "mqtt://a@broker.invalid", "--publish", f"mqtt://a:{SECRET}@localhost")[2]
    assert (errors.count("unencrypted"), errors.count("password in a URL"), SECRET in errors) == (1, 1, False)
    assert [part.broker.password for part in wired[0]._parts if hasattr(part, "broker")] == [SECRET] * 2
    assert "is for one broker" in wattle(*RAW, "--mqtt", URL, "--mqtt", f"{URL}1")[2]
