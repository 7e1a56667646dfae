"""The stack of screens, and what every screen is built on."""
