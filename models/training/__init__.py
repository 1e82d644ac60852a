"""LoRA fine-tuning of collaborators."""
