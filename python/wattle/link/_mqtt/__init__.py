"""MQTT: a channel from a LoRaWAN server or a bridge, and an outlet for readings."""
