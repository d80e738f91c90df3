"""One module for each websocket route."""
