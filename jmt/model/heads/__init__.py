"""One head per type of task."""
