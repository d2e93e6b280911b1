"""What a model is and means. Standard library only."""
