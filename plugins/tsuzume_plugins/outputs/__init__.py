"""Where captions go, besides websocket viewers."""
