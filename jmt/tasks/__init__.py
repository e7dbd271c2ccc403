"""What each type of task learns, decodes and measures. Nothing here imports torch."""
