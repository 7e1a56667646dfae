"""The canvas, its lettering and its colours."""
