"""The loaded model that users call, its back ends and the server."""
