"""Models on this machine. All but `description` needs torch, which only a job or the live worker may load."""
