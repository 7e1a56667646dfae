"""The emulated computers."""
