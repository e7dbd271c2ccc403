"""One small model for a ladder of language tasks."""
