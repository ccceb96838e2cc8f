"""The examples about nodes on the gateway's page."""

import re
import types

from gateway.field import pieces

from lab.node import HostNode
from manual import pages
from manual.shell import assert_prints, steps
from wattle import PrivateKey
from wattle.link import Fleet, Gateway

ADDING = pages.claim("docs/how-to/gateway.md", "console", "Adding nodes")
THE_REST = pages.claim("docs/how-to/gateway.md", "console", "Joining", "Commands", "Watching it")
ANSWERING = pages.claim("docs/reference/python-gateway.md", "pycon", "Answering nodes")

RANDOM = re.compile(r"\b\d{7,8}\b|\b[0-9A-Z]{4}-[0-9A-Z]{4}\b")  # ids and codes


def follow(shell, session, real):
    """`real` learns which id or code stands for each of the page's."""
    for command, expected in steps(session):
        output = shell.run(RANDOM.sub(lambda found: real[found[0]], command))
        for shown, printed in zip(RANDOM.findall(expected), RANDOM.findall(output), strict=False):
            real.setdefault(shown, printed)
        assert_prints(RANDOM.sub(lambda found: real[found[0]], expected), output)


def test_the_commands(shell):
    shell.run("wattle keygen -o gateway")
    key, real = PrivateKey.load("gateway.key"), {}
    follow(shell, ADDING, real)
    with Fleet("fleet.db") as fleet:
        Gateway(fleet, key).receive(pieces(HostNode(key.public_key)) + pieces(HostNode(key.public_key), 27))
    follow(shell, THE_REST, real)


def test_changing_the_key(shell):
    old = PrivateKey.generate()
    old.save("old.key")
    PrivateKey.generate("xwing").save("new.key")
    node = HostNode(old.public_key)
    with Fleet("fleet.db") as fleet:
        node.provision(fleet.add_node(old.public_key).identity)
    section = pages.prose("docs/how-to/gateway.md").partition("## Changing the gateway's key")[2]
    both, rekey = re.findall(r"`(wattle [^`]+\.key)", section)
    assert '"before"' in shell.run(f"echo {node.seal(b'before').hex()} | {both}")
    shell.run(rekey)
    assert '"after"' in shell.run(f"echo {node.seal(b'after').hex()} | wattle gateway -k new.key")


def test_answering_from_python(shell):
    key = PrivateKey.generate()
    board, handed = HostNode(key.public_key), []
    radio = types.SimpleNamespace(
        frames=lambda: [board.seal(b"21.5")], send=lambda frame: handed.append(board.open(frame))
    )
    pages.run_session(ANSWERING, Fleet=Fleet, Gateway=Gateway, key=key, board=board, radio=radio)
    assert handed == [b"open"]
