"""`zedcade-server admin`."""
