"""Local models, endpoints and batch files behind one interface."""
