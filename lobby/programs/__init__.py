"""Work on files from browsers, each in a child process with a deadline and a memory cap."""
