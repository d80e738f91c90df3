"""The input and output plugins that ship with tsuzume."""
