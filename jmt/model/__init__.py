"""The torch network: embeddings, layers, heads, and their export."""
