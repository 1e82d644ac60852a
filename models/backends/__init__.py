"""Local models and OpenAI-compatible endpoints behind one interface."""
