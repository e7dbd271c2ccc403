"""Word and character n-gram vectors: training them from plain text, and scoring them."""
