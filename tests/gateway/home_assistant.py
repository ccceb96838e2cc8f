"""A real Home Assistant with the MQTT integration alone, for its own Python: home_assistant.py FOLDER PORT

It answers each line of input with one line of JSON: its entities, and what it has logged of MQTT.
It is started through its internals, which is why test_home_assistant.py pins its version.
"""

import asyncio
import json
import logging
import logging.handlers
import re
import sys
from pathlib import Path
from types import MappingProxyType

from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.helpers import entity_registry


async def start(folder, port):
    (Path(folder) / "configuration.yaml").touch()
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    for name in ("http", "file_upload", "websocket_api"):  # as if loaded, so that no web server starts
        hass.config.components.add(name)
    await hass.async_start()
    entry = config_entries.ConfigEntry(
        domain="mqtt",
        version=2,
        minor_version=1,
        title="broker",
        data={"broker": "127.0.0.1", "port": port, "protocol": "5"},
        options={},
        source="user",
        unique_id=None,
        discovery_keys=MappingProxyType({}),
        subentries_data=None,
    )
    await hass.config_entries.async_add(entry)
    return hass


async def main(folder, port):
    log = logging.handlers.BufferingHandler(10_000)
    log.setLevel(logging.WARNING)
    logging.getLogger().addHandler(log)
    hass = await start(folder, int(port))
    while await asyncio.to_thread(sys.stdin.readline):
        registered = entity_registry.async_get(hass).entities
        states = {
            each.entity_id: {"state": each.state, **each.attributes} for each in hass.states.async_all()
        }
        complaints = [each.getMessage() for each in log.buffer if re.search("mqtt|sensor|asyncio", each.name)]
        answer = {"states": {name: states.get(name) for name in registered}, "complaints": complaints}
        print(json.dumps(answer), flush=True)
    await hass.async_stop(force=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
