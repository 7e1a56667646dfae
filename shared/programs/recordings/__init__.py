"""Recordings of cassettes: from samples to pulses, and from pulses to either machine's blocks."""
