"""Relays: more machines for viewers, fed through the MQTT broker."""
